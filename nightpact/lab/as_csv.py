"""The report as CSV: one figure to a row."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from agents.llm.prices import DOLLAR
from nightpact.formats.spreadsheets import spreadsheet
from nightpact.lab.figures import Figures, Kind
from nightpact.lab.rates import Share
from nightpact.lab.win_rates import WinRate


class _Row(NamedTuple):
    group: str
    name: str | int
    measure: str
    value: float | Decimal | None
    low: float | None = None
    high: float | None = None
    total: float | Decimal | None = None
    out_of: float | None = None


def as_csv(figures: Figures) -> bytes:
    setup = figures.setup
    # On every row, so that the sheets of several runs can be stacked.
    run = {
        "game": setup.name,
        "rules": setup.rules,
        "players": setup.seats,
        "options": setup.options,
        "matches": figures.matches,
    }
    rows = ((*map(rounded, row), *run.values()) for row in _rows(figures))
    return spreadsheet([(*_Row._fields, *run), *rows])


def _rows(figures: Figures) -> Iterator[_Row]:
    for kind in figures.kinds:
        yield from _kind(kind, [habit.name for habit in figures.game.habits])
    for liar in figures.liars:
        yield _rate("kind", liar.name, "lies_that_paid", liar.lies)
        for listener, lies in liar.to.items():
            yield _rate(f"lies to {listener}", liar.name, "lies_that_paid", lies)
    for numbering in figures.numberings:
        for position in numbering.positions:
            yield _wins(numbering.name, position.number, position.wins)
            yield _Row(numbering.name, position.number, "p_value", position.p_value)
    for question, rates in figures.questions:
        for answer, rate in rates.items():
            yield _rate(question, answer, "share", rate)


def _kind(kind: Kind, habits: list[str]) -> Iterator[_Row]:
    name, seats = kind.name, kind.wins.seats
    yield _wins("kind", name, kind.wins)
    places = kind.mean_place.value * seats
    yield _Row("kind", name, "mean_place", *kind.mean_place, total=places, out_of=seats)
    for habit, rate in zip(habits, kind.habits, strict=True):
        yield _rate("kind", name, habit, rate)
    yield _rate("kind", name, "defaults", kind.defaults)
    cost = None if kind.microdollars is None else Decimal(kind.microdollars) / DOLLAR
    yield _Row("kind", name, "dollars_per_seat", cost and cost / seats, total=cost, out_of=seats)


def _wins(group: str, name: str | int, wins: WinRate) -> _Row:
    return _Row(group, name, "win_rate", wins.rate, wins.low, wins.high, wins.wins, wins.seats)


def _rate(group: str, name: str, measure: str, rate: Share) -> _Row:
    if not rate.chances:
        return _Row(group, name, measure, None, total=0, out_of=0)
    return _Row(group, name, measure, rate.rate, rate.low, rate.high, rate.times, rate.chances)


def rounded(cell: object) -> object:
    return round(float(cell), 8) if isinstance(cell, float | Decimal) else cell
