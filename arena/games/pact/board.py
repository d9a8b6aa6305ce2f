"""Tonight's pacts and open slots. All of it is public."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Final

from arena.games.pact.packing import Packing, filled, pack
from arena.games.pact.rules import SLOTS, Trio, trio_of

# So few trios are barred that a search for the reach ends within a few dozen steps.
REACH_STEPS: Final = 500


class Board:
    def __init__(self, players: Iterable[str], banned: Iterable[Trio], sealed: Iterable[Trio]):
        """`players` are the living. For the referee's searches, they are in alphabetical order."""
        self.slots = slots = dict.fromkeys(players, SLOTS)
        self.banned = frozenset(banned)
        self.sealed = list(sealed)
        self.spent = {*self.banned, *self.sealed}
        for first, second, third in self.sealed:
            slots[first] -= 1
            slots[second] -= 1
            slots[third] -= 1

    def seal(self, trio: Trio) -> None:
        self.sealed.append(trio)
        self.spent.add(trio)
        for name in trio:
            self.slots[name] -= 1

    def objection(self, trio: Trio) -> str | None:
        """Why three living players can't seal a pact; None if they can."""
        if trio in self.spent:
            if trio in self.sealed:
                return "it is already a pact tonight."
            return "it was a pact last round."
        for name in trio:
            if not self.slots[name]:
                return f"{name} has no slot open."
        return None

    def legal_trios(self) -> Iterator[Trio]:
        open_players = [name for name, count in self.slots.items() if count]
        return (trio for trio in combinations(open_players, 3) if trio not in self.spent)

    def can_fill(self, player: str) -> bool:
        """Whether this one player could still have every pact, if the rest all obliged."""
        others = [name for name, count in self.slots.items() if count and name != player]
        trios = (trio_of(player, *pair) for pair in combinations(others, 2))
        return not self.slots[player] or any(
            self.with_pacts([trio]).can_fill(player) for trio in trios if trio not in self.spent
        )

    def fullest(self, enough: int | None = None) -> Packing:
        """A largest set of further pacts, whatever anyone wants."""
        return filled(self.slots, self.spent) or pack(
            self.slots, self.spent, steps=REACH_STEPS, enough=enough
        )

    def is_easily_filled(self) -> bool:
        return filled(self.slots, self.spent) is not None

    def with_pacts(self, trios: Iterable[Trio]) -> "Board":
        """With each that is still legal when its turn comes."""
        board = Board(self.slots, self.banned, self.sealed)
        for trio in trios:
            if not board.objection(trio):
                board.seal(trio)
        return board
