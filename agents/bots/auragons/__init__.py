from typing import Final

from agents.bots.auragons.temperaments import Blind, Fibber, Hermit, Honest, Merit

BOTS: Final = (Honest(), Merit(), Fibber(), Hermit(), Blind())
NEUTRAL_BOT: Final = Hermit()
