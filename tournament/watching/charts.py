"""The geometry of the line charts: scores by night, and a rating. Templates draw them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import ceil, floor
from typing import NamedTuple

from tournament.watching.emblems import Point, emblem_of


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


def chart_of(totals: Mapping[str, Sequence[int]], emblems: Mapping[str, str] = {}) -> Chart | None:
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
        colour = emblem_of(name, emblems.get(name, "")).colour
        lines.append(Line(name, colour, points, round(label_y, 1)))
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
