import argparse
import sys
from statistics import median
from timeit import repeat

from benchmarks.production import history, nights
from benchmarks.production.report import Report
from benchmarks.production.rig import rigged

PARTS = {
    "one": nights.one_table,
    "cpu": nights.cpu_for_a_decision,
    "hundred": nights.a_hundred_tables,
    # Last, because it stops the site.
    "history": history.long_history,
}


def yardstick() -> float:
    """A shared machine's speed comes and goes, and the figures with it."""
    return median(repeat("sum(n * n for n in range(1_000_000))", number=1, repeat=9)) * 1_000


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="make bench", description="Exits 1 if a target is missed."
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    chosen, report = parser.parse_args().only, Report()
    with rigged() as rig:
        nights.warm_up(rig)
        for name, measure in PARTS.items():
            if name in chosen:
                report.note(f"the yardstick takes {yardstick():.0f} ms")
                measure(rig, report)
    sys.exit(bool(report.missed))


if __name__ == "__main__":
    main()
