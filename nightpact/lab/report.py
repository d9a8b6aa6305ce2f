"""`nightpact report`, and the writing of a report's files, which `simulate` does too."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from rich.console import Console

from arena.errors import BadSetup, Miscount, NotARecord
from nightpact.lab.as_csv import as_csv
from nightpact.lab.as_text import as_text
from nightpact.lab.figures import Figures
from nightpact.lab.outcomes import outcomes_in
from nightpact.lab.parallel import MOST_JOBS, WorkerLost, cores
from nightpact.lab.totals import Totals
from nightpact.terminal.arguments import Parser, file_path, whole_number
from nightpact.terminal.failures import WRONG_RESULT, fail
from nightpact.terminal.record_files import are_one_file, holds_records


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


def add_report_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--html", type=file_path, metavar="FILE", help="write the report as one page, with charts"
    )
    parser.add_argument(
        "--csv", type=file_path, metavar="FILE", help="write the report's figures, one to a row"
    )


def check_paths(by_flag: Mapping[str, Path | None], *records: Path | None) -> None:
    """Raise BadSetup now for a path that would fail, or do harm, at the end. Nothing is changed."""
    taken = [("the records", path) for path in records if path]
    for flag, path in by_flag.items():
        if path:
            with _explaining_write_errors(path, flag):
                for contents, other in taken:
                    if are_one_file(path, other):
                        raise BadSetup(f"{path} is for {contents}. Give --{flag} another path.")
                if path.is_file():
                    _check_replaceable(path, flag)
                _try_writing(path)
            taken.append((f"--{flag}", path))


def publish(totals: Totals, given: Namespace, console: Console) -> None:
    """The totals must be of at least one match."""
    figures = totals.figures()
    # Files come first, in case the terminal's reader leaves. If one fails, the text still prints.
    try:
        for flag, path, render in (("html", given.html, _as_html), ("csv", given.csv, as_csv)):
            if path:
                write(path, flag, render(figures))
    finally:
        console.print(as_text(figures))


def write(path: Path, flag: str, contents: bytes) -> None:
    with _explaining_write_errors(path, flag):
        path.write_bytes(contents)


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


def _as_html(figures: Figures) -> bytes:
    # Imported only for --html, as its template engine is slow to load.
    from nightpact.lab.as_html import as_html

    return as_html(figures)


def _check_replaceable(path: Path, flag: str) -> None:
    if holds_records(path):
        raise BadSetup(f"{path} seems to hold records. Give --{flag} another path.")
    # Standard output needn't have a descriptor.
    with suppress(OSError):
        if os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno())):
            raise BadSetup(f"{path} is for standard output. Give --{flag} another path.")


def _try_writing(path: Path) -> None:
    # Opening and closing a pipe would tell its reader that there is no more.
    if not path.is_fifo():
        is_new = not path.exists()
        path.open("ab").close()
        if is_new:
            path.resolve().unlink()


@contextmanager
def _explaining_write_errors(path: Path, flag: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadSetup(
            f"Can't write {path}: {error.strerror}. Give --{flag} another path."
        ) from None
