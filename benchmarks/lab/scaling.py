"""The `simulate` command, whole, on more cores and with more matches."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

import psutil

from benchmarks.report import Report

MATCHES: Final = 1_000
# Enough that the second or so of starting up doesn't decide the ratio.
FOR_CORES: Final = 3_000
TURNS: Final = 3


class Run(NamedTuple):
    seconds: float
    # Of all its processes together, at their peak.
    memory: int


def _simulate(matches: int, jobs: int) -> Run:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "manage.py", "simulate", "--seed=1", f"--matches={matches}"]
        command += [f"--jobs={jobs}", f"--out={Path(folder, 'matches.jsonl')}"]
        start, memory = time.monotonic(), 0
        run = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = (run, *run.children(recursive=True))
                memory = max(memory, sum(process.memory_info().rss for process in family))
            with suppress(psutil.TimeoutExpired):
                run.wait(0.5)
        if run.returncode:
            raise RuntimeError(f"simulate exited with {run.returncode}.")
        return Run(time.monotonic() - start, memory)


def two_cores(report: Report) -> None:
    turns = [(_simulate(FOR_CORES, 1), _simulate(FOR_CORES, 2)) for _ in range(TURNS)]
    for one, two in turns:
        report.note(
            f"{FOR_CORES:,} matches: {one.seconds:.1f} s on one, {two.seconds:.1f} s on two"
        )
    gain = median(one.seconds / two.seconds for one, two in turns)
    report.floor("two cores over one", gain, least=1.7)


def ten_times(report: Report) -> None:
    before, many, after = (_simulate(matches, 2) for matches in (MATCHES, 10 * MATCHES, MATCHES))
    report.note(f"{10 * MATCHES:,} matches: {many.seconds:.0f} s, {many.memory / 1e6:.0f} MB")
    few = (before.seconds + after.seconds) / 2
    report.target("ten times the matches, time", many.seconds / few, most=11)
    report.target("ten times the matches, memory", many.memory / before.memory, most=1.2)
