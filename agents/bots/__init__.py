"""Agents that play by a fixed idea, and need no model."""

from typing import Final

from agents.bots import pact
from agents.bots.bot import Bot
from agents.bots.pact.colluder import Colluder
from arena.errors import BadSetup
from arena.names import find_name
from arena.text import excerpt, listed

BOTS: Final[dict[str, tuple[Bot, ...]]] = {"pact": pact.BOTS}
# For `play` and `simulate` alone, and only when named. The site never seats them.
LAB_BOTS: Final[dict[str, tuple[Bot, ...]]] = {"pact": (Colluder(),)}


def find_bot(game: str, name: str, *, in_lab: bool = False) -> Bot:
    bots = {bot.name: bot for bot in (*BOTS[game], *(LAB_BOTS.get(game, ()) if in_lab else ()))}
    if found := find_name(name, bots):
        return bots[found]
    shown = excerpt(name)
    raise BadSetup(f"There is no bot called {shown}. Choose {listed(bots, 'or')}.")
