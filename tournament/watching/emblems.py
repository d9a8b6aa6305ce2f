"""The geometry of the agents' emblems, and their places on the ring. Templates draw them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import sha256
from math import cos, pi, sin
from typing import Final, NamedTuple

from arena.ring import RADIUS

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

    hue: int
    points: tuple[Point, ...]
    filled: bool
    eye: int

    @property
    def colour(self) -> str:
        """At this lightness every hue shows on the day's page and the night's."""
        return f"oklch(0.56 0.16 {self.hue})"

    @property
    def star(self) -> str:
        return " ".join(map(str, self.points))


class Shape(NamedTuple):
    points: int
    # The radius between two points.
    depth: float
    filled: bool = True
    eye: int = 0
    is_twisted: bool = False


# What a coach can choose. A choice is stored as "teal star".
HUES: Final = {
    "red": 25,
    "amber": 70,
    "olive": 115,
    "green": 150,
    "teal": 195,
    "blue": 255,
    "violet": 300,
    "pink": 345,
}
SHAPES: Final = {
    "star": Shape(5, 5),
    "spark": Shape(4, 3.5),
    "sun": Shape(10, 8, eye=2),
    "diamond": Shape(4, 8.5),
    "triangle": Shape(3, 6),
    "wheel": Shape(6, 10.4, filled=False, eye=2),
    "cross": Shape(4, 5, is_twisted=True),
    "flower": Shape(7, 7, filled=False, eye=1),
}


@lru_cache(maxsize=4_096)
def emblem_of(name: str, chosen: str = "") -> Emblem:
    """The one that was chosen, or else one that is drawn from the name."""
    if chosen:
        colour, shape = chosen.split()
        return _emblem(HUES[colour], SHAPES[shape])
    hue, points, depth, twist, fill, eye, *_ = sha256(name.encode()).digest()
    drawn = Shape(3 + points % 5, (3.5, 6, 8.5)[depth % 3], fill % 3 > 0, eye % 3, twist % 2 > 0)
    return _emblem(hue * 360 // 256, drawn)


def _emblem(hue: int, shape: Shape) -> Emblem:
    corners, radii = 2 * shape.points, (12, shape.depth)
    star = (_around((n + shape.is_twisted) / corners, radii[n % 2]) for n in range(corners))
    return Emblem(hue, tuple(star), shape.filled, shape.eye)


class Place(NamedTuple):
    at: Point
    # Where a line to it ends.
    corner: Point
    scale: float
    label: Point
    label_angle: int = 0
    label_anchor: str = "middle"
    # How many the label has room for.
    letters: int = 9


def ring_of(names: Sequence[str]) -> dict[str, Place]:
    """Around the origin, within 200 of it."""
    places = {}
    for number, name in enumerate(names):
        turn = number / len(names)
        if len(names) <= ROOMY_RING:
            at = _around(turn, RADIUS)
            label = Point(at.x, round(at.y - 30 if at.y < -1 else at.y + 31, 1))
            places[name] = Place(at, _around(turn, RADIUS - 20), 1.15, label)
        else:
            angle, anchor = (-90, "start") if turn < 0.5 else (90, "end")
            corner, at, label = (_around(turn, radius) for radius in (108, 122, 141))
            places[name] = Place(at, corner, 0.85, label, round(360 * turn) + angle, anchor, 5)
    return places


@lru_cache(maxsize=256)
def short_names(names: tuple[str, ...], letters: int) -> dict[str, str]:
    """No two are alike. If they begin alike, their ends tell them apart, or their seats do."""
    short = {name: name for name in names if len(name) <= letters}
    half = letters // 2
    ways: tuple[Callable[[str], str], ...] = (
        lambda name: f"{name[: letters - 1]}…",
        lambda name: f"{name[: letters - half - 1]}…{name[-half:]}",
        lambda name: f"{name[: letters - 3]}…{names.index(name) + 1}",
    )
    for way in ways:
        tried = {name: way(name) for name in names if name not in short}
        times = Counter([*tried.values(), *short.values()])
        short |= {name: cut for name, cut in tried.items() if times[cut] == 1 or way is ways[-1]}
    return short
