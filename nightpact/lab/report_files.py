"""Showing a report, and writing the files that --html and --csv name."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from rich.console import Console

from arena.errors import BadSetup
from nightpact.lab.as_csv import as_csv
from nightpact.lab.as_text import as_text
from nightpact.lab.figures import Figures
from nightpact.lab.totals import Totals
from nightpact.matches.output_files import are_one_file, explaining_write_errors, is_stdout
from nightpact.terminal.arguments import file_path
from nightpact.terminal.record_files import holds_records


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
            with explaining_write_errors(path, flag):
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
    with explaining_write_errors(path, flag):
        path.write_bytes(contents)


def _as_html(figures: Figures) -> bytes:
    # Imported only for --html, as its template engine is slow to load.
    from nightpact.lab.as_html import as_html

    return as_html(figures)


def _check_replaceable(path: Path, flag: str) -> None:
    if holds_records(path):
        raise BadSetup(f"{path} seems to hold records. Give --{flag} another path.")
    if is_stdout(path):
        raise BadSetup(f"{path} is for standard output. Give --{flag} another path.")


def _try_writing(path: Path) -> None:
    # Opening and closing a pipe would tell its reader that there is no more.
    if not path.is_fifo():
        is_new = not path.exists()
        path.open("ab").close()
        if is_new:
            path.resolve().unlink()
