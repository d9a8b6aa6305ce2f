"""`nightpact compare`: whether two kinds of seat differ."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from rich.console import Console, Group
from rich.text import Text

from arena.errors import BadSetup
from arena.text import counted
from nightpact.formats.spreadsheets import spreadsheet
from nightpact.lab import report, report_files
from nightpact.lab.as_csv import rounded
from nightpact.lab.as_text import plain_table
from nightpact.lab.comparison import Comparison, compare
from nightpact.lab.figures import share
from nightpact.lab.outcomes import Outcome, outcomes_in
from nightpact.matches.lineup import items
from nightpact.terminal.arguments import Parser, file_path

COLUMNS: Final = (
    *("measure", "first", "second", "first_value", "second_value"),
    *("difference", "low", "high", "differs", "seeds", "seeds_needed"),
)
METHOD: Final = (
    "A gap is the first less the second, in points, with a 95% interval from pairs of matches on"
    " one seed. A star allows for making {count} comparisons. The last column is roughly the seeds"
    " that would find a gap of that size four times in five."
)


def _parser() -> Parser:
    parser = Parser(
        "compare",
        "Compare two kinds of seat on the same seeds: at one table, or in runs with one --seed.",
    )
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="of records")
    parser.add_argument(
        "--labels", type=items, default=(), metavar="A,B", help="unless there are only two kinds"
    )
    parser.add_argument("--csv", type=file_path, metavar="FILE", help="write the figures too")
    report.add_jobs_argument(parser)
    return parser


def main(arguments: Sequence[str]) -> None:
    given = _parser().parse_args(arguments)
    report_files.check_paths({"csv": given.csv}, *given.files)
    with report.failing_on_bad_records():
        comparison = compare(_outcomes(given.files, given.jobs), given.labels)
    try:
        if given.csv:
            report_files.write(given.csv, "csv", _as_csv(comparison))
    finally:
        Console().print(_as_text(comparison))


def _outcomes(files: Sequence[Path], jobs: int) -> Iterator[Outcome]:
    first = None
    for file in files:
        for outcome in filter(None, outcomes_in(file, jobs)):
            first = first or outcome.setup
            if outcome.setup != first:
                raise BadSetup(
                    f"A match in {file} {outcome.setup.difference_from(first)}. Compare runs of one"
                    " game, set of rules and size of table."
                )
            yield outcome


def _as_text(comparison: Comparison) -> Group:
    first, second = comparison.labels
    rows = (
        (
            one.label,
            share(one.first),
            share(one.second),
            f"{'* ' * one.differs}{one.gap.value * 100:+.1f}",
            f"{one.gap.low * 100:+.1f} to {one.gap.high * 100:+.1f}",
            f"{needed:,}" if (needed := comparison.seeds_needed(one)) else "",
        )
        for one in comparison.contrasts
    )
    seeds = counted(comparison.seeds, "seed")
    return Group(
        Text(f"{comparison.setup.game.title}: {first} against {second}, on {seeds}", "bold"),
        Text(),
        plain_table(("", "First", "Second", "Gap", "95% interval", "Seeds\nneeded"), rows),
        Text(),
        Text(METHOD.format(count=len(comparison.contrasts)), "dim"),
        *(Text(warning, "yellow") for warning in comparison.warnings),
    )


def _as_csv(comparison: Comparison) -> bytes:
    rows = (
        (
            *(one.measure, *comparison.labels),
            *map(rounded, (one.first.rate, one.second.rate, *one.gap)),
            *(one.differs, comparison.seeds, comparison.seeds_needed(one)),
        )
        for one in comparison.contrasts
    )
    return spreadsheet([COLUMNS, *rows])
