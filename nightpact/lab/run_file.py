"""A run's file of records. Running the same command again resumes from it."""

import json
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Final

from arena.errors import BadSetup, Miscount, NotARecord
from arena.record import LARGEST_RECORD, Labelled, Record
from arena.recount import recount
from arena.text import one_line, shortened
from nightpact.lab.outcomes import Outcome
from nightpact.lab.parallel import in_order
from nightpact.lab.simulation import BATCH, play_match
from nightpact.matches.output_files import explaining_write_errors, lock
from nightpact.matches.runs import Run

ELSEWHERE: Final = "give --out another path, or delete the file"


class RunFile:
    """Nothing in it is changed until all that it holds is known to be this run's."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self._file = file
        # FILE.spent holds all that has been spent, as an unfinished match leaves no record.
        self.bill = _bill_of(path) if file.readable() else None
        # The seed of the run that began the file.
        self.seed: str | None = None
        # The whole records that it held, and where the last of them ended.
        self.held = self._end = 0
        self._first = self._last = self._torn = b""
        for line in self._lines() if file.readable() else ():
            if not self.held and not json.detect_encoding(line).startswith("utf-8"):
                raise BadSetup(
                    f"{path} is in UTF-16 or UTF-32, and a run adds only to UTF-8. Save it again in"
                    " that encoding."
                )
            if not line.strip():
                self._end += len(line)
                continue
            if b"}\r{" in line:
                raise BadSetup(f"The lines of {path} end in CR alone. Save it again with LF.")
            if len(line) <= LARGEST_RECORD and not line.endswith(b"\n") and not _begins_whole(line):
                self._torn = line
                break
            self.held, self._end, self._last = self.held + 1, self._end + len(line), line
            if self.held == 1:
                self._first = line
                self.seed = _read(path, 1, line).seed

    def outcomes(self, run: Run, jobs: int) -> Generator[Outcome, None, None]:
        """The outcome of each record in the file. Raises BadSetup at one from another run."""
        if self._torn and not self._could_be_torn(run):
            raise BadSetup(f"{self.path} holds something other than records: {ELSEWHERE}.")
        if not self.held:
            return
        if not run.lineup.models:
            self._play_again(run, 1, self._first)
            self._play_again(run, self.held, self._last)
        lines = enumerate(islice(filter(bytes.strip, self._lines()), self.held), start=1)
        yield from in_order(partial(_outcome, self.path, run), lines, jobs, batch=BATCH)

    def write(self, line: bytes) -> None:
        with explaining_write_errors(self.path):
            self._file.write(line + b"\n")
            self._file.flush()

    def billed(self) -> int:
        """The figure in FILE.spent, in microdollars."""
        if not (self.bill and self.bill.exists()):
            return 0
        try:
            return int(self.bill.read_bytes().decode("utf-8-sig"))
        except (OSError, ValueError):
            raise BadSetup(
                f"Can't read what has been spent from {self.bill}. Delete it to count only the"
                " matches that have records."
            ) from None

    def note_bill(self, microdollars: int) -> None:
        if self.bill:
            draft = self.bill.with_name(f"{self.bill.name}.new")
            with explaining_write_errors(self.bill):
                # In one step, so that a run that is killed leaves a whole figure.
                draft.write_text(f"{microdollars}\n")
                draft.replace(self.bill)

    def mend(self) -> None:
        """Leave it ending in a whole line. For after `outcomes` has found nothing wrong."""
        if self._file.readable():
            with explaining_write_errors(self.path):
                self._file.seek(self._end)
                if self._torn:
                    self._file.truncate()
                elif self._last and not self._last.endswith(b"\n"):
                    self._file.write(b"\n")
                self._file.flush()

    def _lines(self) -> Iterator[bytes]:
        self._file.seek(0)
        return iter(partial(self._file.readline, LARGEST_RECORD + 1), b"")

    def _could_be_torn(self, run: Run) -> bool:
        opening = b"{" if self.held else f'{{"game":"{run.lineup.terms.game.name}",'.encode()
        return opening.startswith(self._torn[: len(opening)])

    def _play_again(self, run: Run, number: int, line: bytes) -> None:
        """A record names its bots, but only playing shows whether they are still the same."""
        record = _of_this_run(self.path, run, number, line)
        if record.heads != Record.read(play_match(run, number).record).heads:
            raise BadSetup(
                f"Match {number:,} plays differently now than in {self.path}. A bot has changed, or"
                f" uses chance that is not turn.random. To start afresh, {ELSEWHERE}."
            )


@contextmanager
def opened(path: Path) -> Iterator[RunFile]:
    with explaining_write_errors(path):
        is_new = not path.exists()
        # A pipe or a device has nothing to carry on from.
        file = path.open("a+b") if is_new or path.is_file() else path.open("ab")
    try:
        with explaining_write_errors(path):
            if file.readable():
                lock(path, file)
            if is_new:
                # Deleting the records is how a run is begun afresh.
                _bill_of(path).unlink(missing_ok=True)
        try:
            with explaining_write_errors(path):
                run_file = RunFile(path, file)
            yield run_file
        finally:
            with suppress(OSError):
                if is_new and not (path.stat().st_size or _bill_of(path).exists()):
                    path.unlink()
    finally:
        with suppress(OSError):
            file.close()


def _bill_of(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f"{real.name}.spent")


def _begins_whole(line: bytes) -> bool:
    """Whether the line starts with a whole JSON value. If so, it must not be dropped as torn."""
    try:
        json.JSONDecoder().raw_decode(line.decode("utf-8-sig", "replace").lstrip())
    except (ValueError, RecursionError):
        return False
    return True


def _read(path: Path, number: int, line: bytes) -> Record:
    try:
        return Record.read(line)
    except NotARecord as error:
        raise BadSetup(
            f"Line {number:,} of {path} is not a match record: {error} To go on, {ELSEWHERE}."
        ) from None


def _of_this_run(path: Path, run: Run, number: int, line: bytes) -> Record:
    record, lineup = _read(path, number, line), run.lineup_of(number)
    terms = lineup.terms
    options = terms.options.model_dump(mode="json")
    for what, theirs, ours in (
        ("game", record.game, terms.game.name),
        ("rules version", record.rules, terms.game.version),
        ("seed", record.seed, run.seed_of(number)),
        ("number of players", len(record.players), len(terms.players)),
        *((option, record.options.get(option), value) for option, value in options.items()),
        ("names", record.players, list(terms.players)),
        (
            "seats",
            [record.seats[name] for name in record.players if name in record.seats],
            list(lineup.seats.values()),
        ),
        ("coaching", _coaching(record.labels), _coaching(lineup.labels)),
        ("prompt", record.prompt, lineup.prompt),
    ):
        if theirs != ours:
            raise BadSetup(
                f"{path} is from another run: line {number:,} has {what} {_shown(theirs)}, not"
                f" {_shown(ours)}. Repeat that run's arguments, {ELSEWHERE}."
            )
    return record


def _coaching(labels: Mapping[str, Labelled]) -> list[str]:
    return [f"{label} ({one.plays}, {one.coaching})" for label, one in sorted(labels.items())]


def _outcome(path: Path, run: Run, numbered: tuple[int, bytes]) -> Outcome:
    number, line = numbered
    record = _of_this_run(path, run, number, line)
    try:
        return Outcome.of(recount(record), record)
    except (Miscount, NotARecord) as error:
        raise BadSetup(
            f"Line {number:,} of {path} doesn't recount: {error} To go on, delete that line and"
            " those after it."
        ) from None


def _shown(value: object) -> str:
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return shortened(one_line(text), 120) if value is not None and text else "none"
