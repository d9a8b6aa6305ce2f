"""Checks and messages for any file that a command writes. `flag` is the option that named it."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from arena.errors import BadSetup


@contextmanager
def explaining_write_errors(path: Path, flag: str = "out") -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # The reader has left, which is no fault of the path.
        raise
    except OSError as error:
        raise BadSetup(
            f"Can't write {path}: {error.strerror}. Give --{flag} another path."
        ) from None


def lock(path: Path, file: BinaryIO, flag: str = "out") -> None:
    try:
        # Unlike flock's, this lock is not inherited by workers, which may outlive a killed run.
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise BadSetup(
            f"Another run is writing {path}. Wait for it, or give --{flag} another path."
        ) from None


def are_one_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def is_stdout(path: Path) -> bool:
    # Standard output needn't have a descriptor.
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False


def check_trace_path(trace: Path | None, *others: Path | None) -> None:
    if trace and any(other and are_one_file(trace, other) for other in others):
        raise BadSetup(f"{trace} is given for two things. Give --trace another path.")
