import argparse
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Final

from benchmarks.production import cpu, cups, history, nights, polls, programs, troubles
from benchmarks.production.rig import Rig, rigged
from benchmarks.production.sizes import FULL, SMALL
from benchmarks.report import Report

# The troubles mostly wait, and the history is built meanwhile, while the database is still small.
SIDE_BY_SIDE: Final = ("troubles", "history")
IN_TURN: Final[dict[str, Callable[[Rig, Report], None]]] = {
    "one": nights.one_table,
    "cpu": cpu.cpu_for_a_move,
    "polls": polls.changed_polls,
    "spectators": nights.spectators,
    "hundred": partial(nights.many_tables, count=100, most=1.15),
    "three-hundred": partial(nights.many_tables, count=300, most=1.5),
    "programs": programs.waiting_programs,
    "cup": cups.large_cup,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="make bench", description="Exits 1 if a target is missed."
    )
    parts = (*SIDE_BY_SIDE, *IN_TURN)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--small", action="store_true", help="see that it runs; the figures then mean little"
    )
    arguments, report, began = parser.parse_args(), Report(), time.monotonic()

    def is_next(part: str) -> bool:
        if part in arguments.only:
            print(f"\n{part}, {time.monotonic() - began:.0f} s in")
            report.yardstick()
        return part in arguments.only

    with rigged(SMALL if arguments.small else FULL, troubles.settings) as rig:
        with ExitStack() as waiting:
            if is_next("troubles"):
                waiting.enter_context(troubles.under_way(rig, report))
            if is_next("history"):
                history.long_history(rig, report)
        for part, measure in IN_TURN.items():
            if is_next(part):
                measure(rig, report)
    print(f"\n{len(report.missed)} missed, in {time.monotonic() - began:.0f} s")
    sys.exit(bool(report.missed))


if __name__ == "__main__":
    main()
