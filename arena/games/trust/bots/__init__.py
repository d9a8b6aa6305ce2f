"""The bots of Trust."""

from typing import Final

from arena.bot import Idle
from arena.games.trust.bots.temperaments import Hitman, Trader, Turtle

BOTS: Final = (Trader(), Turtle(), Hitman(), Idle())
NEUTRAL_BOT: Final = Turtle()
