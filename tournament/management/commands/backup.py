import os
import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.conf import settings

from nightpact.terminal.failures import fail
from tournament.management import base


class Command(base.Command):
    help = "Copy the SQLite database to a new file. It is safe while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="it must not exist yet")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not settings.EMBEDDED:
            fail("This site is on PostgreSQL. Back it up with pg_dump.")
        database = Path(settings.DATABASES["default"]["NAME"])
        if not database.exists():
            fail(f"There is no database in {database.parent}. Check NIGHTPACT_HOME.")
        try:
            # Only a whole copy gets the name, and only its owner can read it.
            with NamedTemporaryFile(dir=file.parent, prefix=".backup-") as partial:
                _copy(database, partial.name)
                os.link(partial.name, file)
        except OSError as error:
            fail(f"Can't write {file}: {error.strerror}.")
        except sqlite3.Error as error:
            fail(f"The backup failed: {error}.")
        self.stdout.write(f"Backed up {database} to {file}.")


def _copy(database: Path, to: str) -> None:
    with closing(sqlite3.connect(database)) as live, closing(sqlite3.connect(to)) as copy:
        # In one step, so that it is one moment's data.
        live.backup(copy)
        # The copy must be whole by itself, with no log beside it.
        copy.execute("PRAGMA journal_mode=DELETE")
        if (verdict := copy.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
