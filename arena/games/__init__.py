"""Every game: each folder here that lists its `VERSIONS`, and each installed package's."""

import re
import warnings
from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pkgutil import iter_modules
from typing import Final

from arena.declaration import check_declaration
from arena.errors import BadSetup, GameNotInstalled
from arena.game import AnyGame, Game
from arena.text import excerpt, listed

DEFAULT_GAME: Final = "pact"
ENTRY_POINTS: Final = "nightpact.games"
# It goes into addresses, and the database's columns.
_NAME: Final = re.compile("[a-z][a-z0-9_]{0,14}")


def _every_version() -> Iterator[AnyGame]:
    names = sorted((one.name for one in iter_modules(__path__)), key=lambda n: n != DEFAULT_GAME)
    for folder in names:
        yield from import_module(f"{__name__}.{folder}").VERSIONS
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            versions = _versions_at(point, taken=names)
        except Exception as error:
            # Another's package must not stop the site, or the other games.
            cause = error if isinstance(error, BadSetup) else repr(error)
            warnings.warn(f"The game {point.name} is left out: {cause}", stacklevel=1)
        else:
            names.append(point.name)
            yield from versions


def _versions_at(point: EntryPoint, taken: list[str]) -> list[AnyGame]:
    if point.name in taken or not _NAME.fullmatch(point.name):
        raise BadSetup("Give it a name of its own, in up to 15 lower-case letters and digits.")
    given = point.load()
    versions = [given()] if isinstance(given, type) else list(given)
    if not all(isinstance(game, Game) and game.name == point.name for game in versions):
        raise BadSetup("Its entry point must give a Game of that name, or a list of its versions.")
    for game in versions:
        check_declaration(game)
    return sorted(versions, key=lambda game: game.version)


# Old versions stay, so that their matches still replay.
VERSIONS: Final = tuple(_every_version())
GAMES: Final = {game.name: game for game in VERSIONS}


def find_game(name: str, version: int | None = None) -> AnyGame:
    """A game's rules: the newest, unless a version is asked for."""
    newest = GAMES.get(name.strip().casefold())
    if newest is None:
        shown = excerpt(name)
        raise GameNotInstalled(f"There is no game called {shown}. Choose {listed(GAMES, 'or')}.")
    if version is None:
        return newest
    for game in VERSIONS:
        if (game.name, game.version) == (newest.name, version):
            return game
    raise GameNotInstalled(
        f"This release has no version {version} of {newest.title}. Upgrade Nightpact."
    )
