import sys
from argparse import ArgumentParser
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings

from tournament.management import base
from tournament.terminal import files
from tournament.terminal.lineup import Lineup, add_lineup_arguments
from tournament.terminal.simulation import simulate


class Command(base.Command):
    help = "Play many matches, and write one record a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_lineup_arguments(parser)
        parser.add_argument(
            "--matches", type=base.whole_number(1, 100_000_000), required=True, metavar="N"
        )
        parser.add_argument(
            "--jobs",
            type=base.whole_number(1, 256),
            default=1,
            metavar="N",
            help="matches played at once; it doesn't change the records",
        )
        parser.add_argument(
            "--out", type=Path, metavar="FILE", help="write here, not to standard output"
        )

    def handle(
        self, *args: Any, matches: int, seed: int, jobs: int, out: Path | None, **options: Any
    ) -> None:
        lineup = Lineup.from_arguments(options, settings.PROVIDER)
        wins = Counter(dict.fromkeys(lineup.seats.values(), 0))
        with files.writing(out) if out else nullcontext(_print) as write:
            for line, winners in simulate(lineup, seed, matches, jobs):
                write(line)
                wins.update(lineup.seats[player] for player in winners)
        tally = ", ".join(f"{seat} {count}" for seat, count in wins.most_common())
        played = "1 match" if matches == 1 else f"{matches:,} matches"
        print(f"{played} from seed {seed}. Wins: {tally}.", file=sys.stderr)


def _print(line: bytes) -> None:
    # As bytes: a record is UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(line + b"\n")
