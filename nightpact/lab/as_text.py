"""The report in the terminal. Every cell is Text, so that no name is read as markup."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from nightpact.lab.figures import LIES_METHOD, METHOD, Figures, interval, percent, share
from nightpact.lab.rates import Share


def as_text(figures: Figures) -> Group:
    terms = [Text(f"{term}: {value}", "dim") for term, value in figures.terms.items()]
    parts: list[RenderableType] = [Text(figures.title, "bold"), Columns(terms, padding=(0, 3))]
    if figures.left_out:
        parts.append(Text(figures.left_out, "yellow"))
    for section in (_kinds, _habits, _lies, _numberings, _questions):
        for part in section(figures):
            parts += [Text(), part]
    return Group(*parts)


def _kinds(figures: Figures) -> Iterator[RenderableType]:
    yield plain_table(
        (
            "Kind",
            "Seats",
            "Win rate",
            "95% interval",
            "Mean\nplace",
            "95%\ninterval",
            "Cost\na seat",
        ),
        (
            (
                kind.name,
                f"{kind.wins.seats:,}",
                percent(kind.wins.rate),
                interval(kind.wins),
                f"{kind.mean_place.value:.2f}",
                kind.place_interval,
                kind.cost_per_seat,
            )
            for kind in figures.kinds
        ),
    )
    yield Text(f"{METHOD} Cost in all: {figures.cost}.", "dim")
    if figures.too_small:
        yield Text(figures.too_small, "yellow")


def _habits(figures: Figures) -> Iterator[RenderableType]:
    headings = [f"{habit.label}\n{habit.basis}" for habit in figures.game.habits]
    headings.append("Defaults\nof its moves")
    # More than two to a table would squeeze the names at 80 columns.
    for start in range(0, len(headings), 2):
        some = slice(start, start + 2)
        yield plain_table(
            ("Kind", *headings[some]),
            (
                (kind.name, *map(_with_interval, (*kind.habits, kind.defaults)[some]))
                for kind in figures.kinds
            ),
        )


def _with_interval(rate: Share) -> str:
    return f"{share(rate)} ({interval(rate)})" if rate.chances else share(rate)


def _lies(figures: Figures) -> Iterator[RenderableType]:
    if figures.liars:
        table = plain_table(
            ("Who lied", "Lies", "Paid", "Most often to"),
            (
                (liar.name, f"{liar.lies.chances:,}", _with_interval(liar.lies), liar.most_lied_to)
                for liar in figures.liars
            ),
        )
        # It holds names, so it folds as the first column does.
        listeners = table.columns[-1]
        listeners.justify, listeners.no_wrap, listeners.overflow = "left", False, "fold"
        yield table
        yield Text(LIES_METHOD, "dim")


def _numberings(figures: Figures) -> Iterator[RenderableType]:
    headings, columns = ["Number"], [[str(seat + 1) for seat in range(figures.setup.seats)]]
    for numbering in figures.numberings:
        headings += [f"Win rate by\n{numbering.name}", "95% interval"]
        columns += [
            [f"{'* ' * one.stands_out}{percent(one.wins.rate)}" for one in numbering.positions],
            [interval(one.wins) for one in numbering.positions],
        ]
    yield plain_table(headings, zip(*columns, strict=True))
    yield Group(
        Text(f"A fair share is {percent(figures.fair_share)}."),
        *(
            Text(numbering.verdict)
            if numbering.is_within_chance
            else Text(f"* {numbering.verdict}", "bold")
            for numbering in figures.numberings
        ),
        Text(figures.small_print, "dim"),
    )


def _questions(figures: Figures) -> Iterator[RenderableType]:
    for question, rates in figures.questions:
        yield plain_table(
            (question, "Times", "Share"),
            ((answer, f"{rate.times:,}", _with_interval(rate)) for answer, rate in rates.items()),
        )


def plain_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    # A long name folds, so that no figure is cut short.
    table.add_column(Text(headings[0]), overflow="fold")
    for heading in headings[1:]:
        table.add_column(Text(heading), justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*map(Text, row))
    return table
