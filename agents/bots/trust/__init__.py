from typing import Final

from agents.bots.bot import Idle
from agents.bots.trust.temperaments import Hitman, Trader, Turtle

BOTS: Final = (Trader(), Turtle(), Hitman(), Idle())
NEUTRAL_BOT: Final = Turtle()
