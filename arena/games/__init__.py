"""Every game on the platform. Listing one here enrols it in the conformance suite."""

from typing import Final

from arena.errors import BadSetup
from arena.game import AnyGame
from arena.games.pact.game import Pact
from arena.text import excerpt, listed

# Old versions stay, oldest first, so that their matches still replay.
VERSIONS: Final[tuple[AnyGame, ...]] = (Pact(),)
GAMES: Final = {game.name: game for game in VERSIONS}
DEFAULT_GAME: Final = VERSIONS[0].name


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
