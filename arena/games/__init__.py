"""Every game on the platform: one for each folder here that lists its `VERSIONS`, oldest first."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Final

from arena.errors import BadSetup
from arena.game import AnyGame
from arena.text import excerpt, listed

DEFAULT_GAME: Final = "pact"
_FOLDERS: Final = sorted(
    (folder.name for folder in iter_modules(__path__)), key=lambda name: name != DEFAULT_GAME
)
# Old versions stay, so that their matches still replay.
VERSIONS: Final[tuple[AnyGame, ...]] = tuple(
    game
    for folder in _FOLDERS
    for game in getattr(import_module(f"{__name__}.{folder}"), "VERSIONS", ())
)
GAMES: Final = {game.name: game for game in VERSIONS}


def find_game(name: str, version: int | None = None) -> AnyGame:
    """A game's rules: the newest, unless a version is asked for."""
    newest = GAMES.get(name.strip().casefold())
    if newest is None:
        shown = excerpt(name)
        raise BadSetup(f"There is no game called {shown}. Choose {listed(GAMES, 'or')}.")
    if version is None:
        return newest
    for game in VERSIONS:
        if (game.name, game.version) == (newest.name, version):
            return game
    raise BadSetup(f"This release has no version {version} of {newest.title}. Upgrade Nightpact.")
