"""The bots of Trust."""

from typing import Final

from arena.bot import Idle
from arena.games.trust.bots.temperaments import Hitman, Trader, Turtle

HOUSE_BOTS: Final = (Trader(), Turtle(), Hitman())
BOTS: Final = (*HOUSE_BOTS, Idle())
# Its profit is split evenly, and it hires nobody.
NEUTRAL_BOT: Final = Idle()
