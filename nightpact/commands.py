"""The commands that need no database. Each is a module with a `main` that takes its arguments."""

import logging
import time
from collections.abc import Sequence
from importlib import import_module
from typing import Final

from nightpact.terminal.failures import failing_in_one_line

COMMANDS: Final = {
    "check-game": "nightpact.conformance.main",
    "check-model": "nightpact.terminal.check_model",
    "compare": "nightpact.lab.compare",
    "export": "nightpact.lab.export",
    "irc": "nightpact.irc.main",
    "mcp": "nightpact.mcp.main",
    "play": "nightpact.terminal.play",
    "recount": "nightpact.terminal.recount",
    "report": "nightpact.lab.report",
    "simulate": "nightpact.lab.simulate",
}


def run(name: str, arguments: Sequence[str]) -> None:
    """Raises SystemExit, with the command's exit code, if it fails."""
    _log_warnings()
    with failing_in_one_line():
        # Imported only now, so that no command waits for another's libraries to load.
        import_module(COMMANDS[name]).main(arguments)


def _log_warnings() -> None:
    """To standard error, as the demo does, with the time in UTC."""
    formatter = logging.Formatter("{asctime} {levelname} {message}", style="{")
    formatter.converter = time.gmtime
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler])
