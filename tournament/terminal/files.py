"""Records on disk."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from arena.errors import BadSetup, NotARecord
from arena.record import LARGEST_RECORD, Record


@contextmanager
def writing(path: Path) -> Iterator[Callable[[bytes], None]]:
    """A function that writes one line of the file.

    A bad path is refused before any match is played, and what the file held is kept until there
    is a record to replace it.
    """
    with complaining(path):
        is_new = not path.exists()
        file = path.open("ab")
    written = False

    def write(line: bytes) -> None:
        nonlocal written
        with complaining(path):
            if not written and path.is_file():
                file.truncate(0)
            written = True
            file.write(line + b"\n")
            file.flush()

    try:
        yield write
    finally:
        with suppress(OSError):
            file.close()
        if is_new and not written:
            path.unlink(missing_ok=True)


@contextmanager
def complaining(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # The reader has left, which is no fault of the path.
        raise
    except OSError as error:
        raise BadSetup(f"Can't write {path}: {error.strerror}. Give --out another path.") from None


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
