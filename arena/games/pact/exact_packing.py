"""The best set of trios for a few players' open slots, found without guessing.

A dynamic program over every way in which the slots can be part-filled: 4¹⁰ ways for ten players.
Each way is one bit of a large integer, so that one operation acts on all of them. A number for each
way is a list of such integers, one for each binary digit, lowest first. What it returns decides
pacts, so any change to how it settles ties is a change of rules.
"""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from typing import Final

from arena.games.pact.rules import Trio

# Its work grows fourfold with each player. For ten it takes a fraction of a second at worst.
MOST_SOLVED_EXACTLY: Final = 10

# A set of ways to fill the slots.
Ways = int


def placeable(slots: Mapping[str, int], trios: Iterable[Trio]) -> dict[str, int]:
    """The slots of those who are in one of the trios, in the same order."""
    named = {name for trio in trios for name in trio}
    return {name: count for name, count in slots.items() if name in named}


def best_set(slots: Mapping[str, int], worth: Mapping[Trio, int]) -> list[Trio]:
    """A largest set of these trios and, among such sets, one that is worth the most.

    Every member of a trio has a slot open. The order of `slots` settles ties.
    """
    # A way's position is a number with a digit for each player: how many slots they have filled.
    stride, size = {}, 1
    for name, count in slots.items():
        stride[name], size = size, size * (count + 1)
    has_room = {name: _with_room(stride[name], count, size) for name, count in slots.items()}
    steps = {trio: sum(map(stride.__getitem__, trio)) for trio in worth}

    reached: Ways = 1
    most = sum(sorted(worth.values(), reverse=True)[: sum(slots.values()) // 3])
    best = [0] * most.bit_length()
    improved: dict[Trio, Ways] = {}
    # In this order the integers stay short, and `best` stays zero, for as long as they can.
    for trio in sorted(worth, key=lambda trio: (worth[trio] > 0, steps[trio])):
        (first, second, third), step = trio, steps[trio]
        fits = reached & has_room[first] & has_room[second] & has_room[third]
        arrived = fits << step
        before, reached = reached, reached | arrived
        improved[trio] = reached ^ before
        if worth[trio]:
            offered = _plus([(digit & fits) << step for digit in best], worth[trio], arrived)
            best, raised = _greater(best, offered)
            improved[trio] |= raised

    ends: Ways = 1 << size - 1
    while not ends & reached:
        ends = reduce(or_, (ends >> stride[name] & has_room[name] for name in slots))
    ends &= reached
    for digit in reversed(best):
        ends = ends & digit or ends

    chosen, position = [], ends.bit_length() - 1
    for trio, ways in reversed(improved.items()):
        if ways >> position & 1:
            chosen.append(trio)
            position -= steps[trio]
    return chosen


def _with_room(stride: int, slots: int, size: int) -> Ways:
    """The ways in which one player still has a slot open."""
    ways, period = (1 << stride * slots) - 1, stride * (slots + 1)
    while period < size:
        ways |= ways << period
        period *= 2
    return ways


def _plus(numbers: list[Ways], amount: int, where: Ways) -> list[Ways]:
    total, carry = [], 0
    for place, digit in enumerate(numbers):
        if amount >> place & 1:
            total.append(digit ^ carry ^ where)
            carry |= digit
        else:
            total.append(digit ^ carry)
            carry &= digit
    return total


def _greater(old: list[Ways], new: list[Ways]) -> tuple[list[Ways], Ways]:
    """The greater number for each way, and the ways for which it is the new one."""
    differences = [one ^ other for one, other in zip(old, new, strict=True)]
    raised = 0
    for digit, differs in zip(new, differences, strict=True):
        # The highest digit in which they differ has the last word.
        raised ^= (raised ^ digit) & differs
    return [one ^ differs & raised for one, differs in zip(old, differences, strict=True)], raised
