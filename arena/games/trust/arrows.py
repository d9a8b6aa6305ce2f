"""The paths of money across the ring, which has the syndicate at its centre."""

from cmath import phase, rect
from collections.abc import Sequence
from typing import Final

from arena.ring import RADIUS, Arrow, Curve, seat_of

# Just inside the players' emblems, and just outside the syndicate's.
RIM: Final = RADIUS - 26
HUB: Final = 33
# Every arrow bends to its own right, so two that go opposite ways stay apart.
BEND: Final = 0.15j
# One that crossed the syndicate would seem to come from it.
CLEARANCE: Final = 44


def curve(seats: Sequence[str], source: str | None, target: str | None) -> Arrow:
    """From one player to another. None is the syndicate."""
    start, end = (
        seat_of(one or facing or "", seats, RIM if one else HUB)
        for one, facing in ((source, target), (target, source))
    )
    halfway = (start + end) / 2
    apex = halfway + (end - start) * (BEND if source and target else BEND / 3)
    if abs(apex) < CLEARANCE:
        apex = rect(CLEARANCE, phase(halfway if abs(halfway) > 1 else apex))
    # Its head stops short of the tails that start there, and its label of one that comes back.
    return Curve(start, 2 * apex - halfway, end).arrow(
        tip_at=1 - 10 / abs(end - start), label_at=0.38
    )
