"""The paths of attacks across the ring."""

from collections.abc import Sequence
from typing import Final

from arena.ring import Arrow, Curve, seat_of

# From the centre of a duellist's emblem to the end of an arrow.
GAP: Final = 36
# Each arrow bends to its own right, and a night's second round bends further, so none coincide.
BENDS: Final = (14j, 48j)


def arrow(seats: Sequence[str], attacker: str, defender: str, round_: int) -> Arrow:
    source, target = seat_of(attacker, seats), seat_of(defender, seats)
    control = (source + target) / 2 + _towards(source, target) * BENDS[(round_ - 1) % len(BENDS)]
    start, end = (centre + GAP * _towards(centre, control) for centre in (source, target))
    return Curve(start, control, end).arrow(label_at=0.2)


def _towards(one: complex, other: complex) -> complex:
    return (other - one) / abs(other - one)
