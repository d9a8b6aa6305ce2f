"""The largest set of trios that fits the players' open slots.

A branch-and-bound search, limited by steps and never by time, so that a replay agrees. A set of
trios is an integer with one bit for each. What it returns decides pacts, so any change to its
order of search or its limits is a change of rules.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import combinations
from typing import NamedTuple

from arena.games.pact.rules import Trio, trio_of


class Packing(NamedTuple):
    trios: list[Trio]
    # False if the steps ran out, so that a larger set may exist.
    exact: bool
    steps_used: int = 0


def pack(
    slots: Mapping[str, int], barred: Iterable[Trio], *, steps: int, enough: int | None = None
) -> Packing:
    """Fill the slots without the barred trios, stopping early at `enough`.

    Among sets of the same size, the order of `slots` decides.
    """
    names = [name for name, count in slots.items() if count]
    holding = _trios_holding(len(names))
    by_name = dict(zip(names, holding, strict=True))
    live = 0
    for trios in holding:
        live |= trios
    for a, b, c in barred:
        live &= ~(by_name.get(a, 0) & by_name.get(b, 0) & by_name.get(c, 0))

    search = _Search([slots[name] for name in names], holding, steps)
    search.run(live, enough)
    found = [trio_of(*(names[player] for player in trio)) for trio in search.best]
    return Packing(found, exact=search.steps >= 0, steps_used=steps - max(search.steps, 0))


def filled(slots: Mapping[str, int], barred: Collection[Trio]) -> Packing | None:
    """Every slot filled by taking the neediest first, if that works. It usually does."""
    left = {name: count for name, count in slots.items() if count}
    trios: list[Trio] = []
    while left:
        for names in combinations(sorted(left, key=left.__getitem__, reverse=True), 3):
            if (trio := trio_of(*names)) not in barred and trio not in trios:
                break
        else:
            return None
        trios.append(trio)
        for name in trio:
            left[name] -= 1
            if not left[name]:
                del left[name]
    return Packing(trios, exact=True)


@cache
def _trios_holding(players: int) -> tuple[int, ...]:
    holding = [0] * players
    for bit, trio in enumerate(combinations(range(players), 3)):
        for player in trio:
            holding[player] |= 1 << bit
    return tuple(holding)


class _Search:
    def __init__(self, slots: list[int], holding: tuple[int, ...], steps: int) -> None:
        self.slots = slots
        self.holding = holding
        self.steps = steps
        self.best: list[list[int]] = []
        self._chosen: list[list[int]] = []
        self._seen: set[tuple[int, ...]] = set()
        self._enough = sum(slots) // 3

    def run(self, live: int, enough: int | None) -> None:
        if enough is not None:
            self._enough = min(self._enough, enough)
        self._extend(live)

    def _extend(self, live: int) -> None:
        if len(self._chosen) > len(self.best):
            self.best = self._chosen.copy()
        while live and len(self.best) < self._enough:
            position = (live, *self.slots)
            if position in self._seen:
                return
            self._seen.add(position)
            self.steps -= 1
            if self.steps < 0:
                return

            neediest = self._by_need(live)
            to_beat = len(self.best) - len(self._chosen)
            if to_beat and self._ceiling(live, neediest) <= to_beat:
                return
            trio, bit = self._most_needed(live, neediest)
            live &= ~bit
            self._try_with(trio, live)

    def _try_with(self, trio: list[int], live: int) -> None:
        for player in trio:
            self.slots[player] -= 1
            if not self.slots[player]:
                live &= ~self.holding[player]
        self._chosen.append(trio)
        self._extend(live)
        self._chosen.pop()
        for player in trio:
            self.slots[player] += 1

    def _by_need(self, live: int) -> list[int]:
        """The players who can still be placed, those with the fewest trios for each slot first."""
        ranked = [
            (count * 6 // self.slots[player], player)
            for player, trios in enumerate(self.holding)
            if (count := (live & trios).bit_count())
        ]
        return [player for _, player in sorted(ranked)]

    def _most_needed(self, live: int, neediest: list[int]) -> tuple[list[int], int]:
        trio = []
        for player in neediest:
            if narrowed := live & self.holding[player]:
                live = narrowed
                trio.append(player)
                if len(trio) == 3:
                    break
        return trio, live

    def _ceiling(self, live: int, neediest: list[int]) -> int:
        """A number of trios that can't be exceeded.

        If every trio takes k slots from some group, the group's slots divided by k is such a
        number; a trio that takes fewer is lent the difference. The groups tried are the players
        most in demand, since they are the ones who run out.
        """
        ceiling = live.bit_count()
        room = 0
        under_one = under_two = under_three = live
        for player in reversed(neediest):
            elsewhere = ~self.holding[player]
            room += self.slots[player]
            under_three = under_three & elsewhere | under_two
            under_two = under_two & elsewhere | under_one
            under_one &= elsewhere
            one = room + under_one.bit_count()
            two = one + under_two.bit_count()
            ceiling = min(ceiling, one, two // 2, (two + under_three.bit_count()) // 3)
        return ceiling
