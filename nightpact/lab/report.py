"""`nightpact report`: recount a file of records, and sum it up."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console

from arena.errors import Miscount, NotARecord
from nightpact.lab.outcomes import outcomes_in
from nightpact.lab.parallel import MOST_JOBS, WorkerLost, cores
from nightpact.lab.report_files import add_report_arguments, check_paths, publish
from nightpact.lab.totals import Totals
from nightpact.terminal.arguments import Parser, whole_number
from nightpact.terminal.failures import WRONG_RESULT, fail


def _parser() -> Parser:
    parser = Parser(
        "report",
        "Recount a file of records, and report who won, how they played and whether the table was"
        " fair. Exit 1 if a record doesn't recount, 2 if the file can't make a report.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="one record, or one a line")
    add_report_arguments(parser)
    add_jobs_argument(parser)
    return parser


def add_jobs_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=whole_number(1, MOST_JOBS),
        default=cores(),
        metavar="N",
        help="records recounted at once; one for each core by default",
    )


def main(arguments: Sequence[str]) -> None:
    given = _parser().parse_args(arguments)
    check_paths({"html": given.html, "csv": given.csv}, given.file)
    with failing_on_bad_records():
        totals = _totals_of(given.file, given.jobs)
    publish(totals, given, Console())


@contextmanager
def failing_on_bad_records() -> Iterator[None]:
    try:
        yield
    except Miscount as error:
        fail(str(error), WRONG_RESULT)
    except (NotARecord, WorkerLost) as error:
        fail(str(error))


def _totals_of(file: Path, jobs: int) -> Totals:
    outcomes = outcomes_in(file, jobs)
    first = next(outcomes)
    assert first
    totals = Totals(first.setup.game)
    totals.add(first)
    with Console(stderr=True).status("Recounting") as status:
        for outcome in outcomes:
            if outcome:
                totals.add(outcome)
            else:
                totals.copies += 1
            status.update(f"Recounted {totals.matches:,}")
    return totals
