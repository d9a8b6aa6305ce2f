"""The shape of a cup: how entries are dealt into heats, and who goes on to which.

Neighbouring heats feed the same later one, so a slow heat holds up as little as it can.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

from arena.chain import digest_of
from tournament.tables.models import Tournament


class Feeder(NamedTuple):
    """Whoever comes in at this rank, from 1, in that heat."""

    heat: int
    rank: int


@dataclass(frozen=True)
class Heat:
    # From 1, through the whole cup. The last is the final.
    number: int
    stage: int
    # In the first stage, entries by their numbers, from 1. In a later one, feeders.
    entries: tuple[int, ...] = ()
    feeders: tuple[Feeder, ...] = ()


class Stage(NamedTuple):
    # How many entries each of its heats has.
    sizes: list[int]
    # From each heat. 0 in the final.
    going_on: int


def stages(cup: Tournament, entries: int) -> Iterator[Stage]:
    seats, aim = cup.game.seats, cup.match_seats
    fewest = seats[0]
    while True:
        count = ceil(entries / aim)
        # Fewer and larger heats are better than bots in the empty seats, if the game allows them.
        while count > 1 and entries // count < fewest and ceil(entries / (count - 1)) in seats:
            count -= 1
        size, larger = divmod(entries, count)
        sizes = [size + 1] * larger + [size] * (count - larger)
        if count == 1:
            yield Stage(sizes, 0)
            return
        # Enough go on to fill one heat, and at least two, but no more than half of their own.
        wanted = min(max(aim // count, 2), size // 2)
        # That gives way if the next stage would be too small for the game.
        usual = max(wanted, ceil(fewest / count))
        going_on = min(cup.advance or usual, size - 1)
        yield Stage(sizes, going_on)
        entries = count * going_on


def seats_for(cup: Tournament, entries: int) -> int:
    """House bots make a heat up to its game's smallest table. They never go on."""
    return max(entries, cup.game.seats[0])


def heat_sizes(cup: Tournament) -> list[int]:
    """Each size of table that it could have, however many enter."""
    return sorted({size for sizes in _every_turnout(cup) for size in sizes})


def most_seats(cup: Tournament) -> int:
    """At all its heats together, however many enter."""
    return max(map(sum, _every_turnout(cup)))


def draw(cup: Tournament, entries: int, seed: str) -> list[Heat]:
    """Entries are sorted by their lots, and the heats take them in that order."""
    first, *later = stages(cup, entries)
    order = sorted(range(1, entries + 1), key=lambda number: digest_of(f"{seed}:{number}"))
    heats = [
        Heat(number, 1, entries=tuple(order[part]))
        for number, part in enumerate(_parts(first), start=1)
    ]
    for number, (before, stage) in enumerate(pairwise([first, *later]), start=2):
        ranks = range(1, before.going_on + 1)
        feeders = [
            Feeder(heat.number, rank) for heat in heats[-len(before.sizes) :] for rank in ranks
        ]
        for part in _parts(stage):
            heats.append(Heat(len(heats) + 1, number, feeders=tuple(feeders[part])))
    return heats


def _parts(stage: Stage) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(stage.sizes, initial=0))]


def _every_turnout(cup: Tournament) -> Iterator[list[int]]:
    fewest = cup.game.seats[0]
    for entries in range(cup.seats_needed, cup.seat_count + 1):
        yield [max(size, fewest) for stage in stages(cup, entries) for size in stage.sizes]
