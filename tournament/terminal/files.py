"""Records on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from arena.errors import BadSetup, NotARecord
from arena.record import LARGEST_RECORD, Record


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Opened before play, so that a bad path costs no match, and emptied only by `keep`."""
    existed = False
    try:
        existed = path.exists()
        file = path.open("ab")
    except OSError as error:
        raise BadSetup(f"Can't write {path}: {error.strerror}. Give --out another path.") from None
    try:
        with file:
            yield file
    finally:
        if not existed and not path.stat().st_size:
            path.unlink()


def keep(file: BinaryIO, line: bytes, *, first: bool) -> None:
    if first and file.seekable() and file.tell():
        file.truncate(0)
    file.write(line + b"\n")


def records_in(file: BinaryIO) -> Iterator[Record]:
    """One record laid out in any way, or many, one to a line."""
    lines = filter(bytes.strip, iter(lambda: file.readline(LARGEST_RECORD + 1), b""))
    first = next(lines, b"")
    try:
        record = Record.read(first)
    except NotARecord:
        yield Record.read(first + file.read(LARGEST_RECORD + 1))
    else:
        yield from chain([record], map(Record.read, lines))
