"""Agents that play by a fixed idea, and need no model."""

from collections.abc import Iterable
from importlib import import_module
from itertools import cycle
from typing import Final

from agents.bots.bot import Bot
from arena.chance import Chance
from arena.errors import BadSetup
from arena.games import GAMES
from arena.names import find_name
from arena.text import excerpt, listed

_FOLDERS: Final = {game: import_module(f"{__name__}.{game}") for game in GAMES}
BOTS: Final[dict[str, tuple[Bot, ...]]] = {game: _FOLDERS[game].BOTS for game in GAMES}
# Those that fill the seats which nobody has chosen a bot for.
HOUSE_BOTS: Final[dict[str, tuple[Bot, ...]]] = {
    game: getattr(_FOLDERS[game], "HOUSE_BOTS", BOTS[game]) for game in GAMES
}
# The one that plays on for a seat that is disqualified. It favours nobody.
NEUTRAL_BOTS: Final[dict[str, Bot]] = {
    game: getattr(_FOLDERS[game], "NEUTRAL_BOT", HOUSE_BOTS[game][0]) for game in GAMES
}
# For `play` and `simulate` alone, and only when named. The site never seats them.
LAB_BOTS: Final[dict[str, tuple[Bot, ...]]] = {
    game: getattr(_FOLDERS[game], "LAB_BOTS", ()) for game in GAMES
}


def deal_bots(bots: Iterable[Bot], players: Iterable[str], chance: Chance) -> dict[str, Bot]:
    """By lot, and with no bot twice before all have a seat."""
    by_name = {bot.name: bot for bot in bots}
    dealt = cycle(chance.shuffled(by_name, "bots"))
    return {player: by_name[next(dealt)] for player in chance.shuffled(players, "rivals")}


def find_bot(game: str, name: str, *, in_lab: bool = False) -> Bot:
    bots = {bot.name: bot for bot in (*BOTS[game], *(LAB_BOTS[game] if in_lab else ()))}
    if found := find_name(name, bots):
        return bots[found]
    shown = excerpt(name)
    raise BadSetup(f"There is no bot called {shown}. Choose {listed(bots, 'or')}.")
