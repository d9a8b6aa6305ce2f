from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from arena.errors import Miscount, NotARecord
from arena.record import LARGEST_RECORD, Record
from nightpact.terminal.failures import fail
from tournament.common.errors import Refusal
from tournament.launching.publishing import publish, read_thoughts
from tournament.management import base


class Command(base.Command):
    help = "Show a record on the site, as a finished table that is unrated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="one record")
        parser.add_argument("--name", default="", help="the table's")
        parser.add_argument("--thoughts", type=Path, metavar="FILE", help="to show in its replay")

    def handle(self, *args: Any, file: Path, name: str, thoughts: Path | None, **_: Any) -> None:
        try:
            record = Record.read(_read(file))
            table = publish(
                record, name=name, thoughts=read_thoughts(_read(thoughts)) if thoughts else {}
            )
        except NotARecord as error:
            fail(f"{file} is not a record: {error}")
        except Miscount as error:
            fail(f"{file} doesn't recount, so it is not published: {error}")
        except Refusal as refusal:
            fail(str(refusal))
        # Only the process that serves an embedded site knows its address.
        site = "" if settings.EMBEDDED else settings.SITE_URL
        self.stdout.write(f'"{table}" is at {site}{table.get_absolute_url()}')


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_RECORD + 1)
    except OSError as error:
        fail(f"Can't read {path}: {error.strerror}.")
