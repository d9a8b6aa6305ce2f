"""Reading and writing files of records."""

import json
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from io import TextIOWrapper
from itertools import islice
from pathlib import Path

from arena.errors import BadSetup, NotARecord
from arena.record import LARGEST_RECORD, Record
from nightpact.matches.output_files import explaining_write_errors, lock


@contextmanager
def writing(path: Path, *, run_seed: str | None = None) -> Iterator[Callable[[bytes], None]]:
    """A function that writes one line of the file.

    A bad path is refused before any match is played, and what the file held is kept until there
    is a record to replace it. A run's file is never replaced. A file of one record is
    taken for a run if that record's seed is `run_seed`.
    """
    with explaining_write_errors(path):
        is_new = not path.exists()
        if path.is_file() and _holds_a_run(path, run_seed):
            raise BadSetup(f"{path} holds a run's records. Give --out another path.")
        file = path.open("ab")
    written = False

    def write(line: bytes) -> None:
        nonlocal written
        with explaining_write_errors(path):
            if not written and path.is_file():
                file.truncate(0)
            written = True
            file.write(line + b"\n")
            file.flush()

    try:
        if path.is_file():
            with explaining_write_errors(path):
                lock(path, file)
        yield write
    finally:
        with suppress(OSError):
            file.close()
        if is_new and not written:
            path.unlink(missing_ok=True)


def record_texts(path: Path) -> Generator[tuple[int, bytes], None, None]:
    """Each record's text in UTF-8, after the number of its line. Raises BadSetup.

    The file has one record laid out in any way, or many, one to a line.
    """
    try:
        with path.open("rb") as raw:
            encoding = json.detect_encoding(raw.peek(4)[:4])
            # A wrong byte in UTF-8 is passed on, so that its own line is the one refused.
            errors = "surrogateescape" if encoding.startswith("utf-8") else "strict"
            with TextIOWrapper(raw, encoding, errors) as file:
                for line, text in _numbered(file):
                    yield line, text.encode(errors=errors)
    except OSError as error:
        raise BadSetup(
            f"Can't read {path}: {error.strerror}. Give the path of a file of records."
        ) from None
    except UnicodeError:
        raise BadSetup(f"{path} is not text in UTF-8 or UTF-16. Save it again in UTF-8.") from None


def holds_records(path: Path) -> bool:
    return bool(_first_records(path))


def _holds_a_run(path: Path, seed: str | None) -> bool:
    texts = _first_records(path)
    if len(texts) != 1:
        return bool(texts)
    with suppress(NotARecord):
        return Record.read(texts[0]).seed == seed
    # A run whose first line is damaged is read as one record that is laid out over many.
    return b'\n{"' in texts[0]


def _first_records(path: Path) -> list[bytes]:
    """Up to two, whole or not."""
    with suppress(BadSetup), closing(record_texts(path)) as texts:
        return [text for _, text in islice(texts, 2) if text.lstrip().startswith(b"{")]
    return []


def _numbered(file: TextIOWrapper) -> Iterator[tuple[int, str]]:
    alone = True
    for line, marked in enumerate(iter(partial(file.readline, LARGEST_RECORD + 1), ""), start=1):
        if len(marked) > LARGEST_RECORD:
            # It will be refused, and may never end.
            yield line, marked
            return
        # Files that were joined end to end may each begin with a byte order mark.
        if not (text := marked.removeprefix("\ufeff")).strip():
            continue
        if alone and not text.rstrip().endswith("}"):
            yield line, text + file.read(LARGEST_RECORD + 1)
            return
        alone = False
        yield line, text
