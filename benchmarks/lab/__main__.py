import argparse
import sys

from benchmarks.lab import fairness, moves, refusals, scaling
from benchmarks.report import Report

PARTS = {
    "moves": moves.beside_textarena,
    "refusals": refusals.twenty_players,
    "fairness": fairness.ten_alike,
    "cores": scaling.two_cores,
    "length": scaling.ten_times,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="make bench-lab", description="Exits 1 if a target is missed."
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    report = Report()
    for name in parser.parse_args().only:
        report.yardstick()
        PARTS[name](report)
    sys.exit(bool(report.missed))


if __name__ == "__main__":
    main()
