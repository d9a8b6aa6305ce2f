"""The bots of Auragons."""

from typing import Final

from arena.games.auragons.bots.temperaments import Blind, Fibber, Hermit, Honest, Merit

BOTS: Final = (Honest(), Merit(), Fibber(), Hermit(), Blind())
NEUTRAL_BOT: Final = Hermit()
