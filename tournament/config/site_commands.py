"""Running the commands that need Django: the site's, Django's own, and `help`."""

import os
import secrets
from collections.abc import Sequence
from difflib import get_close_matches

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands
from django.core.management.color import color_style
from django.db import DatabaseError

from agents.environment import BadSetting
from nightpact import home
from nightpact.commands import COMMANDS
from nightpact.terminal.failures import fail
from tournament.config.variables import SERVING, Site


class Utility(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        """Django's list, and the commands that it doesn't know of."""
        listed = super().main_help_text(commands_only)
        if commands_only:
            return "\n".join(sorted([*listed.splitlines(), *COMMANDS]))
        heading = color_style().NOTICE("[nightpact]")
        return "\n".join([listed, "", heading, *(f"    {name}" for name in COMMANDS)])


def run(name: str, arguments: Sequence[str]) -> None:
    try:
        _set_up("help" if {"-h", "--help"} & set(arguments) and name == "serve" else name)
        if name != "help" and name not in get_commands():
            guesses = get_close_matches(name.lower(), [*get_commands(), *COMMANDS], n=1)
            advice = f"Did you mean {guesses[0]}?" if guesses else "Run `nightpact` for the list."
            fail(f"There is no command called {name!r}. {advice}")
        Utility(["nightpact", name, *arguments]).execute()
    except (BadSetting, ImproperlyConfigured) as error:
        fail(str(error))
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        fail(
            f"The database failed: {cause}. Check DATABASE_URL or NIGHTPACT_HOME, and that"
            " `nightpact migrate` has been run."
        )


def _set_up(command: str) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournament.config.settings")
    if command in ("demo", "help"):
        # These may be set for another project, whose database is not ours to migrate.
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
    if command == "serve":
        os.environ[SERVING] = "1"
    if command != "help" and Site.read().is_embedded:
        os.environ["NIGHTPACT_SECRET_KEY"] = _stored_secret_key()
    django.setup()


def _stored_secret_key() -> str:
    """The embedded mode's key, kept so that sign-ins outlive a restart. Made on first use."""
    folder = home.folder()
    path = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Can't keep data in {folder}: {error.strerror}. Set NIGHTPACT_HOME to a folder"
            " that you can write to."
        ) from None
