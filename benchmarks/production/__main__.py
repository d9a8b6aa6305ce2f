import argparse
import sys

from benchmarks.production import history, nights
from benchmarks.production.rig import rigged
from benchmarks.report import Report

PARTS = {
    "one": nights.one_table,
    "cpu": nights.cpu_for_a_decision,
    "hundred": nights.a_hundred_tables,
    # Last, because it stops the site.
    "history": history.long_history,
}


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
                report.yardstick()
                measure(rig, report)
    sys.exit(bool(report.missed))


if __name__ == "__main__":
    main()
