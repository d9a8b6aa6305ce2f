"""The ring on which the pages seat the players, and arrows across it. A point is x + yj."""

from cmath import phase, rect
from collections.abc import Sequence
from math import degrees, pi
from typing import Final, NamedTuple

# To the centres of the players' emblems, at a table of up to twelve.
RADIUS: Final = 152


class Arrow(NamedTuple):
    """As SVG attributes."""

    path: str
    # The transforms that put a head on its end, and a label on its way.
    tip: str
    label: str


class Curve(NamedTuple):
    start: complex
    control: complex
    end: complex

    def along(self, part: float) -> complex:
        start, control, end = self
        return (1 - part) ** 2 * start + 2 * part * (1 - part) * control + part**2 * end

    def arrow(self, *, label_at: float, tip_at: float = 1) -> Arrow:
        tip = self.along(tip_at)
        return Arrow(
            f"M{_written(self.start)} Q{_written(self.control)} {_written(tip)}",
            f"translate({_written(tip)}) rotate({degrees(phase(tip - self.control)):.0f})",
            f"translate({_written(self.along(label_at))})",
        )


def seat_of(player: str, seats: Sequence[str], radius: float = RADIUS) -> complex:
    """The first seat is at the top, and the rest follow clockwise."""
    return rect(radius, 2 * pi * seats.index(player) / len(seats) - pi / 2)


def _written(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"
