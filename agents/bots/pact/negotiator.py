"""How every pact bot talks, signs and promises. They differ in what they then choose."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, combinations
from operator import itemgetter
from typing import ClassVar, Final

from agents.bots.bot import Bot
from agents.contract import Briefing
from arena.chance import Chance
from arena.games.pact.choice_menus import CommitMenu, HuddleMenu, Pair, key_of
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import MOST_SIGNED, Choice, Trio, partners, trio_of
from arena.games.pact.talk_menu import TalkMenu
from arena.menu import Move
from arena.talk import ALL
from arena.text import counted

INVITATIONS: Final = (
    "{} and {}, I have signed for the three of us. Will you?",
    "{} and {}, shall we make a pact? My name is on it.",
    "There is room for you both with me, {} and {}.",
)
ACCEPTANCES: Final = ("I am in. Let us seal it.", "Agreed. I have signed.", "Count me in.")
WARNING: Final = "I have not forgotten. I will betray this one."
RETORT: Final = "If that is your word, I take mine back. I will betray."

Offers = Mapping[Trio, set[str]]


class Negotiator(Bot):
    # What it tells the table as each night begins.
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

    def move(self, briefing: Briefing) -> Move:
        menu = briefing.menu
        if type(menu) is TalkMenu:
            if not menu.slots:
                board = Knowledge(briefing.view).board
                menu = replace(menu, slots=board.slots, spent=(*board.banned, *board.sealed))
            return self._talk(briefing, menu) if menu.slots[menu.roster.me] else {}
        knowledge, luck = Knowledge(briefing.view), Chance(briefing.seed)
        if type(menu) is HuddleMenu:
            return self._huddle(knowledge, menu, luck)
        assert type(menu) is CommitMenu
        return {
            "choices": {key_of(pair): self._choice(pair, knowledge, luck) for pair in menu.pairs}
        }

    def _choice(self, pair: Pair, knowledge: Knowledge, luck: Chance) -> Choice:
        return Choice.BETRAY if self.betrays(pair, knowledge, luck) else Choice.HONOR

    def _huddle(self, knowledge: Knowledge, menu: HuddleMenu, luck: Chance) -> Move:
        """It promises once, and speaks again only to change a promise."""
        if len(menu.standing) == len(menu.pairs) and not self.candid:
            return {}
        say: list[Move] = []
        standing, promises = dict(menu.standing), {}
        for pair in menu.pairs:
            promise = Choice.HONOR
            if self.candid:
                promise = menu.forced_choice(pair) or self._choice(pair, knowledge, luck)
            if promise is not standing.get(pair):
                promises[key_of(pair)] = promise
                if promise is Choice.BETRAY:
                    say.append({"to": pair, "text": RETORT if pair in standing else WARNING})
        return {"say": say, "promise": promises}

    def _talk(self, briefing: Briefing, menu: TalkMenu) -> Move:
        view, slots, knowledge = briefing.view, menu.slots, Knowledge(briefing.view)
        me, window, offers = view.me, len(view.memory.tonight), knowledge.offers(slots)
        turn = _queue(briefing.seed, knowledge.round, view.order)
        shunned = slots.keys() & (*self.shunned(knowledge), *menu.barred)
        trios = self.preferred(_wanted(menu, offers, turn, shunned), knowledge, menu, offers)

        say: list[Move] = []
        move: dict[str, object] = {"say": say}
        if window == 0:
            say.append({"to": ALL, "text": _one_of(self.greetings, turn[me])})
            if gossip := self.gossip(knowledge):
                say.append(gossip)
        elif window == knowledge.options.talk_windows - 1:
            say.append({"to": ALL, "text": f"I still have {counted(slots[me], 'slot')} open."})
        for trio in trios:
            if me not in offers.get(trio, ()):
                one, other = others = partners(trio, me)
                lines = ACCEPTANCES if trio in offers else INVITATIONS
                say.append({"to": others, "text": _one_of(lines, turn[one]).format(one, other)})
                move["sign"] = trios
                break
        if shunned and not menu.refusing:
            move["refuse"] = list(shunned)
        return move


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
