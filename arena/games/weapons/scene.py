"""The board as the game's templates draw it, in the units of their SVG."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import dist, hypot
from typing import Final, NamedTuple

from arena.events import Event
from arena.games.weapons.arms import WEAPONS, Copy, Rack, inventory, types_in
from arena.games.weapons.board import CENTRES, EDGE, SPREAD, Colour, Square, located
from arena.games.weapons.events import Earned, Entry, Fired, Moved, Reported
from arena.games.weapons.state import Fighter

CELL: Final = 10
# The room that a token takes, with its name above and its Health below.
_TOKEN_WIDTH: Final = 56
_TOKEN_HEIGHT: Final = 52
_TOKEN_RADIUS: Final = 13
# Where a token may stand aside, nearest first. The first eight ring a crowd on (15,15).
_OFFSETS: Final = (
    *((-28, -80), (28, -80), (58, -26), (58, 26), (28, 80), (-28, 80), (-58, 26), (-58, -26)),
    *sorted(product(range(-240, 241, 12), repeat=2), key=lambda offset: hypot(*offset)),
)


class Point(NamedTuple):
    x: int
    y: int

    def __str__(self) -> str:
        return f"{self.x},{self.y}"


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Zone(NamedTuple):
    colour: Colour
    box: Box
    stock: int
    weapons: list[str]


class Piece(NamedTuple):
    fighter: Fighter
    where: str
    # The middle of its square.
    pin: Point
    # Its token, which stands aside where several would overlap.
    token: Point
    # By weapon, the longest first.
    ranges: list[tuple[str, int, Box]]
    weapons: list[str]
    # Over the latest turn.
    health_change: int


class Stroke(NamedTuple):
    """A move, a hit or a miss."""

    style: str
    path: str
    # The number of the line that tells it.
    line: int


class Blast(NamedTuple):
    box: Box
    line: int


class Log(NamedTuple):
    report: Reported
    lines: list[Event]


class Scene(NamedTuple):
    turn: int
    # The coordinates written along the edges, and where.
    ticks: list[tuple[int, int]]
    zones: list[Zone]
    pieces: list[Piece]
    # The Health of a full bar.
    most_health: int
    strokes: list[Stroke]
    blasts: list[Blast]
    # The turns of the latest night that has any, newest first.
    logs: list[Log]


def scene(events: Sequence[Event]) -> Scene:
    logs = list(_logs(events))
    report, lines = logs[-1]
    before = logs[-2].report if len(logs) > 1 else report
    pieces = {piece.fighter.player: piece for piece in _pieces(report, before)}
    numbered = list(enumerate(lines, start=1))
    return Scene(
        turn=report.turn,
        ticks=[(n, _middle(Square(n, n)).x) for n in range(0, EDGE + 1, 5)],
        zones=[
            Zone(a.colour, _box(CENTRES[a.colour], SPREAD), len(a.weapons), _titled(a.weapons))
            for a in report.armouries
        ],
        pieces=list(pieces.values()),
        most_health=max(1, *(fighter.health for fighter in report.fighters)),
        strokes=[stroke for n, event in numbered for stroke in _strokes(n, event, pieces)],
        blasts=[
            Blast(_box(report.fighter(event.player).square, WEAPONS[event.weapon].range), n)
            for n, event in numbered
            if isinstance(event, Fired) and not event.target
        ],
        logs=[log for log in reversed(logs) if log.lines and log.report.night == report.night],
    )


def _logs(events: Iterable[Event]) -> Iterator[Log]:
    lines: list[Event] = []
    for event in events:
        if isinstance(event, Entry | Earned):
            lines.append(event)
        elif isinstance(event, Reported):
            yield Log(event, lines)
            lines = []


def _titled(rack: Rack) -> list[str]:
    return inventory(tuple(Copy(WEAPONS[copy.weapon].title, copy.uses) for copy in rack))


def _middle(square: Square) -> Point:
    return Point(square.x * CELL + CELL // 2, square.y * CELL + CELL // 2)


def _box(centre: Square, reach: int) -> Box:
    low, high = centre.around(reach)
    return Box(low.x * CELL, low.y * CELL, (high.x - low.x + 1) * CELL, (high.y - low.y + 1) * CELL)


def _pieces(report: Reported, before: Reported) -> Iterator[Piece]:
    pins = [_middle(fighter.square) for fighter in report.fighters]
    for fighter, pin, token in zip(report.fighters, pins, _tokens(pins), strict=True):
        reaches = {name: WEAPONS[name].range for name in types_in(fighter.weapons)}
        ranges = [(name, reach, _box(fighter.square, reach)) for name, reach in reaches.items()]
        yield Piece(
            fighter,
            located(fighter.square),
            pin,
            token,
            ranges=sorted(ranges, key=lambda row: -row[1]) if fighter.is_alive else [],
            weapons=_titled(fighter.weapons),
            health_change=fighter.health - before.fighter(fighter.player).health,
        )


def _tokens(pins: Sequence[Point]) -> list[Point]:
    """A token stands on its pin, or in a crowd aside, on no Colour and clear of the others."""
    crowded = [sum(_overlap(pin, other) for other in pins) > 1 for pin in pins]
    taken = [*pins, *map(_middle, CENTRES.values())]
    tokens = []
    for pin, aside in zip(pins, crowded, strict=True):
        spots = (Point(pin.x + right, pin.y + down) for right, down in _OFFSETS if aside)
        free = (
            spot
            for spot in spots
            if min(spot) >= _TOKEN_RADIUS and max(spot) <= (EDGE + 1) * CELL - _TOKEN_RADIUS
            if not any(_overlap(spot, other) for other in taken)
        )
        tokens.append(next(free, pin))
        taken.append(tokens[-1])
    return tokens


def _overlap(one: Point, other: Point) -> bool:
    return abs(one.x - other.x) < _TOKEN_WIDTH and abs(one.y - other.y) < _TOKEN_HEIGHT


def _strokes(line: int, event: Event, pieces: Mapping[str, Piece]) -> Iterator[Stroke]:
    if isinstance(event, Moved):
        yield Stroke("move", f"M{_middle(event.origin)} {_middle(event.square)}", line)
    elif isinstance(event, Fired) and event.target:
        start, end = pieces[event.player].token, pieces[event.target].token
        # A shot bends to its own side, so that a return shot doesn't hide it.
        bend = Point(
            (start.x + end.x) // 2 + (end.y - start.y) // 5,
            (start.y + end.y) // 2 - (end.x - start.x) // 5,
        )
        path = f"M{_rim(start, bend)}Q{bend} {_rim(end, bend)}"
        yield Stroke("miss" if event.missed else "hit", path, line)


def _rim(token: Point, facing: Point) -> Point:
    share = _TOKEN_RADIUS / (dist(token, facing) or 1)
    return Point(*(round(at + (to - at) * share) for at, to in zip(token, facing, strict=True)))
