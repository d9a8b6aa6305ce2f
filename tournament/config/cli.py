"""The `nightpact` command."""

import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper
from typing import Final

from nightpact import commands
from nightpact.terminal.failures import INTERRUPTED, READER_LEFT

USAGE: Final = """\
usage: nightpact COMMAND [--help]

  demo         serve a tournament on this machine, with a seat for you
  serve        run the whole site in one process, for real users
  backup       copy that site's database, safely, while it runs
  publish      show a record on the site, with its replay
  check-model  try a model as the games will use it
  check-game   run the tests that every game must pass
  play         play one match in the terminal
  simulate     play many matches, and write one record a line
  report       sum up a file of records: who wins, and whether the table is fair
  compare      test whether two kinds of seat differ, on the same seeds
  export       write a file of records as tables of seats, moves, messages and claims
  recount      check a record's chain, and that its moves give its result
  irc          host Trust in an IRC channel
  mcp          let an assistant watch, coach and play, through the API
  organizer    let an account launch tournaments
  audit        check that the books balance
  cancel       cancel a tournament; every fee is refunded, or owed back
  worker       in production: make moves and answer coaches
  beat         in production: keep the clock

Django's own commands work too; `nightpact help` lists them."""


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        # A name in any script must not crash a terminal that knows only one.
        sys.stdout.reconfigure(errors="replace")
    try:
        _dispatch(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # The reader has left, as `head` does; flushing at exit would only complain again.
        os._exit(READER_LEFT)


def _dispatch(words: Sequence[str]) -> None:
    match words:
        case [] | ["-h" | "--help", *_]:
            print(USAGE)
        case ["version" | "--version", *_]:
            print(version("nightpact"))
        case ["help", name, *_] if name in commands.COMMANDS:
            commands.run(name, ["--help"])
        case [name, *arguments] if name in commands.COMMANDS:
            commands.run(name, arguments)
        case [name, *arguments]:
            # Imported only here, so that the other commands start without loading Django.
            from tournament.config import site_commands

            site_commands.run(name, arguments)
