"""How every pact bot talks, signs and promises. They differ in what they then choose."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations
from operator import itemgetter
from typing import ClassVar, Final

from arena.bot import Bot, Cue
from arena.chance import Chance
from arena.game import View
from arena.games.pact.choice_menus import CommitMenu, HuddleMenu, Pair, key_of
from arena.games.pact.events import PromiseChanged
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import MOST_SIGNED, Choice, Trio, partners, trio_of
from arena.games.pact.talk_menu import TalkMenu
from arena.menu import Move
from arena.talk import ALL, Said
from arena.text import listed

INVITATIONS: Final = (
    "{} and {}, I have signed for the three of us. Will you?",
    "{} and {}, shall we make a pact? My name is on it.",
    "There is room for you both with me, {} and {}.",
)
WARNING: Final = "I have not forgotten. I will betray this one."
GRUDGE: Final = "I will remember what {} did to me last night."
ANSWERS: Final = {
    Choice.HONOR: "My word stands. I will honor our pact.",
    Choice.BETRAY: "My word stands. I will betray our pact.",
}

Offers = Mapping[Trio, set[str]]


class Negotiator(Bot):
    # What it tells the table as the first night begins.
    greetings: ClassVar[tuple[str, ...]]
    # Whether it promises what it really means to do.
    candid: ClassVar[bool] = False

    @abstractmethod
    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        """`luck` is the same in the huddle and the commit."""

    def shunned(self, knowledge: Knowledge) -> Collection[str]:
        return ()

    def preferred(
        self, usual: list[Trio], knowledge: Knowledge, menu: TalkMenu, offers: Offers
    ) -> list[Trio]:
        """The trios to sign, best first."""
        return usual

    def gossip(self, knowledge: Knowledge) -> Move | None:
        """One more message, as each night begins."""
        return None

    def move(self, cue: Cue) -> Move:
        menu = cue.menu
        if type(menu) is TalkMenu:
            return self._talk(cue, menu) if menu.slots[menu.roster.me] else {}
        # Once it has promised it only answers, so that a huddle of bots soon ends.
        if type(menu) is HuddleMenu and len(menu.standing) == len(menu.pairs):
            return _answers(cue.view, menu)
        knowledge, luck = Knowledge(cue.view), Chance(cue.seed)
        if type(menu) is HuddleMenu:
            return self._huddle(knowledge, menu, luck)
        assert type(menu) is CommitMenu
        return {
            "choices": {key_of(pair): self._choice(pair, knowledge, luck) for pair in menu.pairs}
        }

    def _choice(self, pair: Pair, knowledge: Knowledge, luck: Chance) -> Choice:
        return Choice.BETRAY if self.betrays(pair, knowledge, luck) else Choice.HONOR

    def _huddle(self, knowledge: Knowledge, menu: HuddleMenu, luck: Chance) -> Move:
        promises = dict.fromkeys(menu.pairs, Choice.HONOR)
        if self.candid:
            for pair in menu.pairs:
                promises[pair] = menu.forced_choice(pair) or self._choice(pair, knowledge, luck)
        warned = [pair for pair in promises if promises[pair] is Choice.BETRAY]
        return {
            "say": [{"to": pair, "text": WARNING} for pair in warned],
            "promise": {key_of(pair): promises[pair] for pair in promises},
        }

    def _talk(self, cue: Cue, menu: TalkMenu) -> Move:
        view, slots, knowledge = cue.view, menu.slots, Knowledge(cue.view)
        me, offers = view.me, knowledge.offers(slots)
        turn = _queue(cue.seed, knowledge.round, view.order)
        shunned = slots.keys() & (*self.shunned(knowledge), *menu.barred)
        trios = self.preferred(_wanted(menu, offers, turn, shunned), knowledge, menu, offers)

        move: dict[str, object] = {}
        # Later on its signatures speak for it, since every word takes room in a model's prompt.
        if not view.memory.tonight:
            move["say"] = list(self._openings(knowledge, trios, turn))
        if any(me not in offers.get(trio, ()) for trio in trios):
            move["sign"] = trios
        if shunned and not menu.refusing:
            move["refuse"] = list(shunned)
        return move

    def _openings(
        self, knowledge: Knowledge, trios: Sequence[Trio], turn: Mapping[str, int]
    ) -> Iterator[Move]:
        # With nothing to sign it must speak, or last call would pass it over.
        if knowledge.round == 1 or not trios:
            yield {"to": ALL, "text": _one_of(self.greetings, turn[knowledge.me])}
        elif self.candid and (betrayers := _last_nights_betrayers(knowledge)):
            yield {"to": ALL, "text": GRUDGE.format(listed(betrayers))}
        if gossip := self.gossip(knowledge):
            yield gossip
        if trios:
            others = partners(trios[0], knowledge.me)
            yield {"to": others, "text": _one_of(INVITATIONS, turn[others[0]]).format(*others)}


def _last_nights_betrayers(knowledge: Knowledge) -> list[str]:
    plays = (play for round_, play in knowledge.dealings() if round_ == knowledge.round - 1)
    return knowledge.view.arrange({play.player for play in plays if play.choice is Choice.BETRAY})


def _answers(view: View, menu: HuddleMenu) -> Move:
    """Its promise again, to each pact in which someone has just asked it, or changed theirs."""
    latest = view.memory.tonight[-1]
    changed = [set(event.trio) for event in latest if type(event) is PromiseChanged]
    askers = {
        said.speaker
        for said in latest
        if isinstance(said, Said) and view.me in said.listeners and "?" in said.text
    }
    say = [
        {"to": pair, "text": ANSWERS[promise]}
        for pair, promise in menu.standing
        if askers.intersection(pair) or {view.me, *pair} in changed
    ]
    return {"say": say} if say else {}


def _wanted(
    menu: TalkMenu, offers: Offers, turn: Mapping[str, int], shunned: set[str]
) -> list[Trio]:
    """The trios nearest to sealing first, then a few of its own."""
    me, slots = menu.roster.me, menu.slots
    offered = [
        ((me in signers) - len(signers), turn[trio[0]] ^ turn[trio[1]] ^ turn[trio[2]], trio)
        for trio, signers in offers.items()
        if shunned.isdisjoint(trio)
    ]
    trios = [trio for _, _, trio in sorted(offered)]
    if len(trios) >= MOST_SIGNED:
        return trios[:MOST_SIGNED]
    # Neighbours in a shuffled row, so that its proposals don't all hang on one partner.
    row = [name for name in turn if slots.get(name) and name != me and name not in shunned]
    spare = slots[me]
    for pair in chain(zip(row[::2], row[1::2], strict=False), combinations(row[:4], 2)):
        if not spare or len(trios) >= MOST_SIGNED:
            break
        if (trio := trio_of(me, *pair)) not in menu.spent:
            spare -= 1
            if trio not in trios:
                trios.append(trio)
    return trios


@lru_cache(maxsize=64)
def _queue(seed: str, round_: int, players: tuple[str, ...]) -> Mapping[str, int]:
    """One bot's queue for a night, lowest ticket first, so that no seat or name is favoured."""
    tickets = zip(players, Chance(seed).tickets("queue", round_), strict=False)
    return dict(sorted(tickets, key=itemgetter(1)))


def _one_of(lines: Sequence[str], ticket: int) -> str:
    return lines[ticket % len(lines)]
