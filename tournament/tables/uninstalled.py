"""A stored table or rating can outlive its game, if that came in a package of its own."""

from dataclasses import dataclass
from typing import Final, NoReturn, cast

from agents.llm.troubles import Trouble
from arena.errors import GameNotInstalled
from arena.game import AnyGame
from arena.games import find_game

NOT_INSTALLED: Final = Trouble(
    "This table's game is no longer installed on this site.",
    "Have the operator install it again, or cancel the table.",
)


@dataclass(frozen=True)
class Uninstalled:
    """Stands in for the game in a list. Whatever needs its rules raises GameNotInstalled."""

    name: str
    # Nothing says what was secret, so all is taken to be.
    has_hidden_roles = True
    habits = ()

    @property
    def title(self) -> str:
        return f"{self.name.capitalize()} (not installed)"

    def __getattr__(self, attribute: str) -> NoReturn:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        raise GameNotInstalled(NOT_INSTALLED.reason)


def stored_game(name: str, version: int | None = None) -> AnyGame:
    try:
        return find_game(name, version)
    except GameNotInstalled:
        return cast(AnyGame, Uninstalled(name))
