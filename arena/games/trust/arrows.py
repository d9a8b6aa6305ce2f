"""The geometry of arrows across the site's ring, which has the syndicate at its centre."""

from cmath import phase, rect
from collections.abc import Sequence
from math import degrees, pi
from typing import Final, NamedTuple

# Just inside the players' emblems, and just outside the syndicate's.
RIM: Final = 126
HUB: Final = 33
# Every arrow bends to its own right, so two that go opposite ways stay apart.
BEND: Final = 0.15j
# One that crossed the syndicate would seem to come from it.
CLEARANCE: Final = 44


class Curve(NamedTuple):
    """As SVG attributes."""

    path: str
    # The transform that puts a head on its end.
    tip: str
    # Nearer its start than its end, clear of the label of one that comes back.
    label: str


def curve(seats: Sequence[str], source: str | None, target: str | None) -> Curve:
    """From one player to another. None is the syndicate."""
    start, end = (_point(seats, one, other) for one, other in ((source, target), (target, source)))
    halfway = (start + end) / 2
    apex = halfway + (end - start) * (BEND if source and target else BEND / 3)
    if abs(apex) < CLEARANCE:
        apex = rect(CLEARANCE, phase(halfway if abs(halfway) > 1 else apex))
    control = 2 * apex - halfway

    def along(part: float) -> complex:
        return (1 - part) ** 2 * start + 2 * part * (1 - part) * control + part**2 * end

    # It stops short, so that its head doesn't cover the tails that start there.
    tip = along(1 - 10 / abs(end - start))
    return Curve(
        f"M{_written(start)} Q{_written(control)} {_written(tip)}",
        f"translate({_written(tip)}) rotate({degrees(phase(tip - control)):.0f})",
        f"translate({_written(along(0.38))})",
    )


def _point(seats: Sequence[str], player: str | None, facing: str | None) -> complex:
    turn = seats.index(player or facing or "") / len(seats)
    return rect(RIM if player else HUB, 2 * pi * turn - pi / 2)


def _written(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"
