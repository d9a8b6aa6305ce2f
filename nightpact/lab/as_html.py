"""The report as one HTML file that loads no other file."""

import re
from collections.abc import Sequence
from importlib.resources import files
from math import ceil
from typing import Final, NamedTuple

from django.template import Context, Engine, Library

from nightpact.formats.numbers import figure, typeset
from nightpact.lab.figures import LIES_METHOD, METHOD, Figures, interval, percent, share
from nightpact.lab.rates import Share
from nightpact.lab.win_rates import WinRate

# The site serves these files too, so that a report looks like its pages.
_STATIC: Final = files("nightpact") / "static" / "nightpact"
# In percentage points. The first that covers a chart in four steps is its scale.
_STEPS: Final = (1, 2, 3, 4, 5, 10, 15, 20, 25)

register = Library()
register.filter(figure)
register.filter(typeset)
register.filter(share)
register.filter(interval)
# An engine of its own, which reads none of Django's settings.
_ENGINE: Final = Engine(dirs=[str(files(__package__) / "templates")], builtins=[__name__])


class Bar(NamedTuple):
    """Lengths are shares of the chart's width, so that it fits any screen without scaling text."""

    label: str
    figure: str
    detail: str
    length: str
    whisker: tuple[str, str] | None = None
    stands_out: bool = False


class Chart(NamedTuple):
    bars: list[Bar]
    # Each is a place and a label.
    ticks: list[tuple[str, str]]
    fair_share: str | None = None


def as_html(figures: Figures) -> bytes:
    fair = figures.fair_share
    # One scale for both numberings, so that they can be compared.
    widest = max(one.wins.high for numbering in figures.numberings for one in numbering.positions)
    numberings = [
        (numbering, [(str(one.number), one.wins, one.stands_out) for one in numbering.positions])
        for numbering in figures.numberings
    ]
    kinds = [(kind.name, kind.wins, False) for kind in figures.kinds]
    context = {
        "figures": figures,
        "method": METHOD,
        "fair_share": percent(fair),
        "wins": _wins_chart(kinds, max(kind.wins.high for kind in figures.kinds), fair),
        "conduct": [(kind, (*kind.habits, kind.defaults)) for kind in figures.kinds],
        "lies": [(liar.name, (liar.lies, *liar.to.values())) for liar in figures.liars],
        "lies_method": LIES_METHOD,
        "numberings": [
            (numbering, _wins_chart(rows, widest, fair)) for numbering, rows in numberings
        ],
        "questions": [(question, _answers_chart(rates)) for question, rates in figures.questions],
        "site_css": re.sub(r"url\(.*?\)", "none", (_STATIC / "site.css").read_text("utf-8")),
        "mark": (_STATIC / "mark.svg").read_text("utf-8"),
    }
    return _ENGINE.get_template("lab/report.html").render(Context(context, use_l10n=False)).encode()


def _wins_chart(rows: Sequence[tuple[str, WinRate, bool]], widest: float, fair: float) -> Chart:
    points = min(100, max(widest, fair) * 100)
    step = next(step for step in _STEPS if 4 * step >= points)
    top = ceil(points / step) * step

    def place(rate: float) -> str:
        return f"{rate * 100 / top:.2%}"

    bars = [
        Bar(
            label,
            figure=percent(wins.rate),
            detail=interval(wins),
            length=place(wins.rate),
            whisker=(place(wins.low), place(wins.high)),
            stands_out=stands_out,
        )
        for label, wins, stands_out in rows
    ]
    return Chart(bars, _ticks(top, step), place(fair))


def _answers_chart(rates: dict[str, Share]) -> Chart:
    bars = [
        Bar(
            answer,
            figure=share(rate),
            detail=interval(rate),
            length=f"{rate.times / (rate.chances or 1):.2%}",
            whisker=(f"{rate.low:.2%}", f"{rate.high:.2%}") if rate.chances else None,
        )
        for answer, rate in rates.items()
    ]
    return Chart(bars, _ticks(100, 50))


def _ticks(top: int, step: int) -> list[tuple[str, str]]:
    return [(f"{tick / top:.2%}", f"{tick}%") for tick in range(0, top + 1, step)]
