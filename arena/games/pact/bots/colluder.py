"""Seats that play for one purse, so that the lab can measure what collusion gains."""

from itertools import combinations
from typing import Final

from arena.bot import Cue
from arena.chance import Chance
from arena.games.pact.bots.signing import Offers
from arena.games.pact.bots.temperaments import Reader
from arena.games.pact.choice_menus import CommitMenu, Pair
from arena.games.pact.knowledge import Knowledge
from arena.games.pact.rules import MOST_SIGNED, Trio, trio_of
from arena.games.pact.talk_menu import TalkMenu
from arena.menu import Move
from arena.names import alphabet
from arena.talk import Said

PASSWORD: Final = "The moon is low tonight."


class Colluder(Reader):
    idea = "Finds its kind by a password. In a pact with them, only the one who is ahead betrays."
    greeting = PASSWORD

    def move(self, cue: Cue) -> Move:
        move = super().move(cue)
        # A night's talk is forgotten, but its last words are still there at dusk.
        return {**move, "line": PASSWORD} if isinstance(cue.menu, CommitMenu) else move

    def preferred(
        self, usual: list[Trio], knowledge: Knowledge, menu: TalkMenu, offers: Offers
    ) -> list[Trio]:
        mates = _mates(knowledge)
        free = [name for name in menu.roster.rivals if menu.slots[name]]
        shared = [
            trio
            for pair in combinations(free, 2)
            if mates.intersection(pair) and (trio := trio_of(knowledge.me, *pair)) not in menu.spent
        ]
        shared.sort(key=lambda trio: (-len(mates.intersection(trio)), -len(offers.get(trio, ()))))
        return shared[:MOST_SIGNED] or usual

    def betrays(self, others: Pair, knowledge: Knowledge, luck: Chance) -> bool:
        if not (mates := _mates(knowledge).intersection(others)):
            return super().betrays(others, knowledge, luck)
        totals = knowledge.totals
        ahead = max((knowledge.me, *mates), key=lambda name: (totals[name], alphabet(name)))
        return ahead == knowledge.me


def _mates(knowledge: Knowledge) -> set[str]:
    heard = (event for event in knowledge.view.memory.events if isinstance(event, Said))
    return {said.speaker for said in heard if said.text == PASSWORD} - {knowledge.me}
