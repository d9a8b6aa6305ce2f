from typing import Final

from agents.bots.trust.temperaments import Hitman, Idle, Trader, Turtle

BOTS: Final = (Trader(), Turtle(), Hitman(), Idle())
