"""The geometry of attacks across the site's ring."""

from cmath import phase, rect
from collections.abc import Sequence
from math import degrees, pi
from typing import Final, NamedTuple

RING: Final = 152
# From the centre of a duellist's emblem to the end of an arrow.
GAP: Final = 36
# Each arrow bends to its own right, and a night's second round bends further, so none coincide.
BENDS: Final = (14j, 48j)


class Arrow(NamedTuple):
    """As SVG attributes."""

    path: str
    # The transforms that put a head on its end, and a label near its start.
    tip: str
    label: str


def arrow(seats: Sequence[str], attacker: str, defender: str, round_: int) -> Arrow:
    source, target = (
        rect(RING, 2 * pi * seats.index(name) / len(seats) - pi / 2)
        for name in (attacker, defender)
    )
    control = (source + target) / 2 + _towards(source, target) * BENDS[(round_ - 1) % len(BENDS)]
    start, end = (centre + GAP * _towards(centre, control) for centre in (source, target))
    label = 0.64 * start + 0.32 * control + 0.04 * end
    return Arrow(
        f"M{_written(start)} Q{_written(control)} {_written(end)}",
        f"translate({_written(end)}) rotate({degrees(phase(end - control)):.0f})",
        f"translate({_written(label)})",
    )


def _towards(one: complex, other: complex) -> complex:
    return (other - one) / abs(other - one)


def _written(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"
