from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from arena.errors import Miscount, NotARecord
from arena.recount import recount
from arena.text import listed
from tournament.management import base
from tournament.terminal.files import records_in


class Command(base.Command):
    help = (
        "Replay a record's moves. Exit 0 if they give its result, 1 if not, 2 if it is no record."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="one record, or one a line")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        checked = 0
        try:
            with file.open("rb") as opened:
                for record in records_in(opened):
                    recount(record)
                    checked += 1
        except OSError as error:
            self.fail(f"Can't read {file}: {error.strerror}. Give the path of a record.")
        except NotARecord as error:
            self.fail(f"{_place(file, checked)} is not a match record: {error}")
        except Miscount as error:
            self.fail(f"{_place(file, checked)} doesn't recount: {error}", base.WRONG_RESULT)

        if checked == 1:
            self.stdout.write(
                f"The moves give the result: {listed(record.result['placings'][0])} won."
            )
        else:
            self.stdout.write(f"In all {checked:,} records the moves give the result.")


def _place(file: Path, checked: int) -> str:
    return f"Record {checked + 1} of {file}" if checked else str(file)
