"""The geometry of the pictures: emblems, the ring and the chart. Templates draw them."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import count
from math import ceil, cos, floor, pi, sin
from typing import Final, NamedTuple

# Any more agents than this, and their names have to point outwards to fit.
ROOMY_RING: Final = 12


class Point(NamedTuple):
    x: float
    y: float

    def __str__(self) -> str:
        return f"{self.x:.1f},{self.y:.1f}"


def _around(turn: float, radius: float) -> Point:
    return Point(round(radius * sin(2 * pi * turn), 1), round(-radius * cos(2 * pi * turn), 1))


class Emblem(NamedTuple):
    """In a circle of radius 16."""

    colour: str
    star: str
    filled: bool
    eye: int


def emblem_of(name: str) -> Emblem:
    hue, points, depth, twist, fill, eye, *_ = sha256(name.encode()).digest()
    corners = 2 * (3 + points % 5)
    radii = (12, (3.5, 6, 8.5)[depth % 3])
    star = (_around((n + twist % 2) / corners, radii[n % 2]) for n in range(corners))
    # At this lightness every hue shows on the day's page and the night's.
    return Emblem(
        f"oklch(0.56 0.16 {hue * 360 // 256})", " ".join(map(str, star)), fill % 3 > 0, eye % 3
    )


class Place(NamedTuple):
    at: Point
    # Where a line to it ends.
    corner: Point
    scale: float
    label: Point
    label_angle: int = 0
    label_anchor: str = "middle"


def ring_of(names: Sequence[str]) -> dict[str, Place]:
    """Around the origin, within 200 of it."""
    places = {}
    for number, name in enumerate(names):
        turn = number / len(names)
        if len(names) <= ROOMY_RING:
            at = _around(turn, 152)
            label = Point(at.x, round(at.y - 30 if at.y < -1 else at.y + 31, 1))
            places[name] = Place(at, _around(turn, 132), 1.15, label)
        else:
            angle, anchor = (-90, "start") if turn < 0.5 else (90, "end")
            corner, at, label = (_around(turn, radius) for radius in (108, 122, 141))
            places[name] = Place(at, corner, 0.85, label, round(360 * turn) + angle, anchor)
    return places


class Line(NamedTuple):
    name: str
    colour: str
    points: list[Point]
    label_y: float


class Chart(NamedTuple):
    lines: list[Line]
    # Each a value and where it falls.
    levels: list[tuple[int, float]]
    nights: list[tuple[int, float]]
    left: int
    height: int


RIGHT, TOP, LABEL_HEIGHT, DIGIT_WIDTH = 244, 12, 15, 7


def chart_of(totals: Mapping[str, Sequence[int]]) -> Chart | None:
    """340 wide, of scores at the start and at each dawn; None until there are two that differ.

    Every line is labelled at the right, so colour never has to tell them apart.
    """
    scores = {score for row in totals.values() for score in row}
    nights = max(map(len, totals.values()), default=1) - 1
    if not nights or len(scores) == 1:
        return None
    bottom, top = min(0, *scores), max(0, *scores)
    step = _round_step(top - bottom, steps=6)
    low, high = floor(bottom / step) * step, ceil(top / step) * step
    depth = max(200, LABEL_HEIGHT * len(totals))
    left = 14 + DIGIT_WIDTH * max(len(f"{level:,}") for level in (low, high))

    def x(night: int) -> float:
        return round(left + (RIGHT - left) * night / nights, 1)

    def y(score: int) -> float:
        return round(TOP + depth * (high - score) / (high - low), 1)

    lines, free = [], float(TOP)
    by_last_score = sorted(totals, key=lambda name: -totals[name][-1])
    for below, name in enumerate(by_last_score):
        lowest = TOP + depth - LABEL_HEIGHT * (len(totals) - 1 - below)
        label_y = min(max(y(totals[name][-1]), free), lowest)
        free = label_y + LABEL_HEIGHT
        points = [Point(x(n), y(score)) for n, score in enumerate(totals[name])]
        lines.append(Line(name, emblem_of(name).colour, points, round(label_y, 1)))
    levels = [(level, y(level)) for level in range(low, high + 1, step)]
    every = _round_step(nights, steps=9)
    marks = [(night, x(night)) for night in range(every, nights + 1, every)]
    return Chart(lines, levels, marks, left, TOP + depth + 26)


def _round_step(span: int, *, steps: int) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that covers the span in so many steps."""
    sizes: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(size for size in sizes if size * steps >= span)


class Trend(NamedTuple):
    points: list[Point]
    levels: list[tuple[int, float]]


def trend_of(values: Sequence[int]) -> Trend:
    """340 by 150, for two values or more."""
    step = 25 * max(ceil((max(values) - min(values)) / 75), 1)
    low = floor(min(values) / step) * step
    high = max(ceil(max(values) / step) * step, low + step)

    def y(value: int) -> float:
        return round(TOP + 110 * (high - value) / (high - low), 1)

    points = [Point(44 + 288 * n / (len(values) - 1), y(value)) for n, value in enumerate(values)]
    return Trend(points, [(level, y(level)) for level in range(low, high + 1, step)])
