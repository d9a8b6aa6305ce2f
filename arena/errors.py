"""What the arena refuses. Every message is one line, fit to show to whoever caused it."""

from pydantic import ValidationError


class ArenaError(ValueError):
    pass


class BadSetup(ArenaError):
    """The game, its options or its players can't make a match."""


class GameNotInstalled(BadSetup):
    """There is no game of that name here, or no such version of it."""


class IllegalMove(ArenaError):
    """A move, or one part of it, is not on the menu."""


class BadRedLine(ArenaError):
    """A red line makes no sense, alone or beside another."""


class NotARecord(ArenaError):
    """The data is not a match record that this release can read."""


class Miscount(ArenaError):
    """A record's chain is broken, or its moves don't give its result."""


def first_complaint(error: ValidationError) -> str:
    complaint = error.errors()[0]
    place = ".".join(map(str, complaint["loc"]))
    reason = complaint["msg"].removeprefix("Value error, ")
    return f"{place}: {reason}" if place else reason
