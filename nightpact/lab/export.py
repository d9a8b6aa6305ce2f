"""`nightpact export`: a file of records as tables, in JSON Lines."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.errors import BadSetup, NotARecord
from arena.text import counted
from nightpact.lab import report
from nightpact.lab.figures import copies_notice
from nightpact.lab.outcomes import identity_of, replayed
from nightpact.lab.parallel import in_order
from nightpact.lab.tidy import TABLES, Row, rows_of
from nightpact.matches.output_files import explaining_write_errors
from nightpact.terminal.arguments import Parser, file_path
from nightpact.terminal.failures import warn
from nightpact.terminal.record_files import record_texts


def _parser() -> Parser:
    parser = Parser(
        "export",
        "Recount a file of records, and write tables of its seats, moves, messages and claims.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="one record, or one a line")
    parser.add_argument(
        "--out",
        type=file_path,
        required=True,
        metavar="FOLDER",
        help="for seats.jsonl and the rest",
    )
    report.add_jobs_argument(parser)
    return parser


def main(arguments: Sequence[str]) -> None:
    given = _parser().parse_args(arguments)
    paths: dict[str, Path] = {table: given.out / f"{table}.jsonl" for table in TABLES}
    with explaining_write_errors(given.out):
        for path in paths.values():
            _check_replaceable(path)
        given.out.mkdir(parents=True, exist_ok=True)
        # An earlier export stays whole until every record has recounted.
        with TemporaryDirectory(dir=given.out) as drafts, report.failing_on_bad_records():
            counts = _write(Path(drafts), _matches(given.file, given.jobs))
            for table, path in paths.items():
                if counts[table]:
                    Path(drafts, table).replace(path)
                    print(f"{path}: {counted(counts[table], 'row')}", file=sys.stderr)
                else:
                    path.unlink(missing_ok=True)
                    warn(f"These matches have no {table}, so there is no {path.name}.")


def _write(folder: Path, matches: Iterator[tuple[int, dict[str, list[Row]]]]) -> Counter[str]:
    counts = Counter[str]()
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("wb")) for name in TABLES}
        for number, tables in matches:
            for name, rows in tables.items():
                counts[name] += len(rows)
                lines = (json.dumps({"match": number} | row, ensure_ascii=False) for row in rows)
                files[name].writelines(f"{line}\n".encode() for line in lines)
    return counts


def _matches(path: Path, jobs: int) -> Iterator[tuple[int, dict[str, list[Row]]]]:
    """Each under its number in the file, which in a run's file is its number in the trace."""
    first, seen, number = "", set[str](), 0
    with closing(in_order(partial(_tables, path), record_texts(path), jobs, batch=4)) as matches:
        for number, (game, identity, tables) in enumerate(matches, start=1):
            if game != (first := first or game):
                raise BadSetup(
                    f"Match {number} of {path} is of {game}, not {first}. Split the file."
                )
            if identity not in seen:
                seen.add(identity)
                yield number, tables
    if not number:
        raise NotARecord(f"{path} is empty. `nightpact simulate --out FILE` writes records.")
    if copies := number - len(seen):
        warn(copies_notice(copies))


def _tables(path: Path, numbered: tuple[int, bytes]) -> tuple[str, str, dict[str, list[Row]]]:
    record, match = replayed(path, *numbered)
    return record.game, identity_of(record), rows_of(record, match)


def _check_replaceable(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            if file.read(9) not in (b"", b'{"match":'):
                raise BadSetup(f"{path} is not from an earlier export. Give --out another folder.")
