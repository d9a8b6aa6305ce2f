"""How every pact bot talks, signs and promises. They differ in what they then choose."""

from abc import abstractmethod
from collections.abc import Collection
from itertools import combinations
from typing import ClassVar, Final

from agents.bots.bot import Bot
from agents.contract import Briefing
from arena.chance import Chance
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.menus import CommitMenu, HuddleMenu, TalkMenu, pact_key
from arena.games.pact.rules import MOST_SIGNED, Choice, Trio, partners, trio_of
from arena.menu import Move
from arena.talk import ALL
from arena.text import counted, listed

INVITATIONS: Final = (
    "{}, I have signed for the three of us. Will you?",
    "{}, shall we make a pact? My name is on it.",
    "There is room for you both with me, {}.",
)
ACCEPTANCES: Final = ("I am in. Let us seal it.", "Agreed. I have signed.", "Count me in.")
ASSURANCES: Final = (
    "I will honor this one.",
    "You have my word: we all honor.",
    "Steady now. Honor, and we all gain.",
)
WARNING: Final = "I have not forgotten. I will betray this one."


class Negotiator(Bot):
    # What it tells the table as each night begins.
    greetings: ClassVar[tuple[str, ...]]
    # Whether it promises what it really means to do.
    candid: ClassVar[bool] = False

    @abstractmethod
    def betrays(self, others: list[str], knowledge: Knowledge, chance: Chance) -> bool:
        """`chance` is the same for this pact in the huddle and the commit."""

    def shunned(self, knowledge: Knowledge) -> Collection[str]:
        return ()

    def move(self, briefing: Briefing) -> Move:
        knowledge = Knowledge(briefing.view)
        chance = Chance(briefing.seed).within(knowledge.round)
        if isinstance(briefing.menu, TalkMenu):
            return self._talk(knowledge, briefing.menu, chance)

        choices = {trio: self._choice(trio, knowledge, chance) for trio in knowledge.pacts}
        if isinstance(briefing.menu, CommitMenu):
            return {"choices": {pact_key(trio, knowledge.me): choices[trio] for trio in choices}}
        assert isinstance(briefing.menu, HuddleMenu)
        return self._huddle(choices, briefing.menu, chance)

    def _choice(self, trio: Trio, knowledge: Knowledge, chance: Chance) -> Choice:
        betrays = self.betrays(partners(trio, knowledge.me), knowledge, chance.within(*trio))
        return Choice.BETRAY if betrays else Choice.HONOR

    def _huddle(self, choices: dict[Trio, Choice], menu: HuddleMenu, chance: Chance) -> Move:
        me, say, promises = menu.roster.me, [], {}
        for trio, choice in choices.items():
            coming = menu.forced_choice(partners(trio, me)) or choice
            promise = coming if self.candid else Choice.HONOR
            words = WARNING if promise is Choice.BETRAY else chance.pick(ASSURANCES, *trio)
            say.append({"to": partners(trio, me), "text": words})
            promises[pact_key(trio, me)] = promise
        return {"say": say, "promise": promises}

    def _talk(self, knowledge: Knowledge, menu: TalkMenu, chance: Chance) -> Move:
        me, window = knowledge.me, len(knowledge.view.memory.tonight)
        open_slots = knowledge.board.slots[me]
        if not open_slots:
            return {}
        shunned = [name for name in self.shunned(knowledge) if name in knowledge.totals]
        trios = self._wanted(knowledge, [*shunned, *menu.barred], chance)

        say: list[Move] = []
        if window == 0:
            say.append({"to": ALL, "text": chance.pick(self.greetings, "greeting")})
        elif window == knowledge.options.talk_windows - 1:
            say.append({"to": ALL, "text": f"I still have {counted(open_slots, 'slot')} open."})
        fresh = [trio for trio in trios if me not in knowledge.offers.get(trio, ())]
        for trio in fresh[:2]:
            others = partners(trio, me)
            lines = ACCEPTANCES if trio in knowledge.offers else INVITATIONS
            say.append({"to": others, "text": chance.pick(lines, *trio).format(listed(others))})
        return {"say": say, "sign": trios, "refuse": shunned}

    def _wanted(self, knowledge: Knowledge, shunned: list[str], chance: Chance) -> list[Trio]:
        """The trios nearest to sealing first, then a few of its own."""
        me, board, offers = knowledge.me, knowledge.board, knowledge.offers
        offered = sorted(
            (trio for trio in offers if not any(name in shunned for name in trio)),
            key=lambda trio: (-len(offers[trio] - {me}), chance.lot("offer", *trio)),
        )
        free = [name for name in board.slots if board.slots[name] and name not in (me, *shunned)]
        # Neighbours in a shuffled row, so that its proposals don't all hang on one partner.
        row = chance.shuffled(free, "partners")
        pairs = (*zip(row[::2], row[1::2], strict=False), *combinations(row[:4], 2))
        own = [trio for pair in pairs if not board.objection(trio := trio_of(me, *pair))]
        return list(dict.fromkeys((*offered, *own[: board.slots[me]])))[:MOST_SIGNED]
