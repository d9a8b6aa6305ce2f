"""How every pact bot talks, signs and promises. They differ in what they then choose."""

from abc import abstractmethod
from collections.abc import Collection
from typing import ClassVar

from arena.bot import Bot, Cue
from arena.chance import Chance
from arena.games.pact.bots import speech
from arena.games.pact.bots.boycott import grievance, outcasts
from arena.games.pact.bots.signing import Offers, Promises, Taste, lots_for, wanted
from arena.games.pact.choice_menus import CommitMenu, HuddleMenu, Pair, key_of
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import Choice, Trio, trio_of
from arena.games.pact.talk_menu import TalkMenu
from arena.menu import Move
from arena.talk import ALL


class Negotiator(Bot):
    # The terms that it gives the table as the first night begins.
    greeting: ClassVar[str]
    # Whether it keeps its word, calls for boycotts, and openly takes on those ahead in the final.
    candid: ClassVar[bool] = False
    # Whether it drops a secret betrayal when a partner announces one.
    wary: ClassVar[bool] = False

    @abstractmethod
    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        """`luck` is the same in the huddle and the commit."""

    def shunned(self, knowledge: Knowledge) -> Collection[str]:
        """Those whom it refuses, besides the table's outcasts."""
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
        knowledge = Knowledge(cue.view)
        if type(menu) is HuddleMenu:
            # Once it has promised it only answers, so that a huddle of bots soon ends.
            if len(menu.standing) == len(menu.pairs):
                return self._answer(knowledge, menu)
            return self._promise(knowledge, menu, Chance(cue.seed))
        assert type(menu) is CommitMenu
        said = knowledge.last_promises if self.candid or self.wary else {}
        luck = Chance(cue.seed)
        choices = {key_of(pair): self._choice(pair, knowledge, luck, said) for pair in menu.pairs}
        return {"choices": choices}

    def _choice(self, pair: Pair, knowledge: Knowledge, luck: Chance, said: Promises) -> Choice:
        if self.candid:
            if word := said.get((trio_of(knowledge.me, *pair), knowledge.me)):
                return word
            if _front_runner(pair, knowledge):
                return Choice.BETRAY
        elif any(_gives_way(name, knowledge) for name in _warners(pair, knowledge.me, said)):
            return Choice.HONOR
        return Choice.BETRAY if self.betrays(pair, knowledge, luck) else Choice.HONOR

    def _promise(self, knowledge: Knowledge, menu: HuddleMenu, luck: Chance) -> Move:
        promises = dict.fromkeys(menu.pairs, Choice.HONOR)
        if self.candid:
            for pair in menu.pairs:
                promises[pair] = menu.forced_choice(pair) or self._choice(pair, knowledge, luck, {})
        say = []
        for pair, promise in promises.items():
            if promise is Choice.BETRAY:
                is_revenge = self.betrays(pair, knowledge, luck)
                say.append(speech.warning(pair, _front_runner(pair, knowledge), is_revenge))
        return {"say": say, "promise": {key_of(pair): promises[pair] for pair in promises}}

    def _answer(self, knowledge: Knowledge, menu: HuddleMenu) -> Move:
        defied = _to_defy(knowledge, menu) if self.candid else []
        say = [
            *({"to": pair, "text": speech.RETORT} for pair in defied),
            *speech.answers(knowledge.view, menu, but=defied),
        ]
        if defied:
            return {"say": say, "promise": dict.fromkeys(map(key_of, defied), Choice.BETRAY)}
        return {"say": say} if say else {}

    def _talk(self, cue: Cue, menu: TalkMenu) -> Move:
        view, knowledge = cue.view, Knowledge(cue.view)
        me, is_dusk, offers = view.me, not view.memory.tonight, knowledge.offers(menu.slots)
        charge = grievance(knowledge) if self.candid and is_dusk else None
        boycott = outcasts(knowledge, charge)
        if me in boycott:
            # An outcast takes whatever partners it can get.
            boycott = []
        shunned = menu.slots.keys() & (*self.shunned(knowledge), *boycott, *menu.barred)
        taste = Taste(shunned, knowledge.last_promises)
        lots = lots_for(cue.seed, knowledge.round, view.order)
        trios = self.preferred(wanted(menu, offers, lots, taste), knowledge, menu, offers)

        say: list[Move | None] = []
        if is_dusk:
            if knowledge.round == 1:
                say.append({"to": ALL, "text": self.greeting})
            if charge and charge.player in boycott:
                say.append(speech.call_to_boycott(charge, me))
            say += self.gossip(knowledge), speech.invitation(trios, me, lots)
        elif shunned:
            # Otherwise its signatures speak for it: every word takes room in a model's prompt.
            say.append(speech.assent(view, boycott) or speech.decline(view, shunned))

        move: dict[str, object] = {"say": list(filter(None, say))} if any(say) else {}
        # A signature is consent, so one that it has come to regret must go.
        regrets = not all(taste.accepts(one.trio) for one in menu.signed)
        if regrets or any(me not in offers.get(trio, ()) for trio in trios):
            move["sign"] = trios
        if shunned != set(menu.refusing):
            move["refuse"] = view.arrange(shunned)
        return move


def _front_runner(others: Pair, knowledge: Knowledge) -> str | None:
    """In the final, the partner who is furthest ahead of it: to honor is to let them win."""
    if not knowledge.is_final:
        return None
    totals = knowledge.totals
    best = max(others, key=totals.__getitem__)
    return best if totals[best] > totals[knowledge.me] else None


def _warners(others: Pair, me: str, said: Promises) -> list[str]:
    """The partners who have announced that they will betray this pact."""
    trio = trio_of(me, *others)
    return [name for name in others if said.get((trio, name)) is Choice.BETRAY]


def _gives_way(warner: str, knowledge: Knowledge) -> bool:
    """Two betrayers both lose. That is worth it against one who is ahead, and a liar may bluff."""
    totals = knowledge.totals
    return totals[warner] <= totals[knowledge.me] and not knowledge.honesty[warner].broken


def _to_defy(knowledge: Knowledge, menu: HuddleMenu) -> list[Pair]:
    """The pacts that it meant to honor, and won't leave to a lone betrayer."""
    said, defied = knowledge.last_promises, []
    for pair, own in menu.standing:
        if own is Choice.HONOR and not menu.forced_choice(pair):
            warners = _warners(pair, knowledge.me, said)
            if len(warners) == 1 and not _gives_way(warners[0], knowledge):
                defied.append(pair)
    return defied
