"""The bots of Weapons."""

from typing import Final

from arena.bot import Idle
from arena.games.weapons.bots.temperaments import Brawler, Fort, Guard, Medic, Raider, Sentry

HOUSE_BOTS: Final = (Raider(), Guard(), Fort(), Brawler(), Medic())
BOTS: Final = (*HOUSE_BOTS, Idle())
NEUTRAL_BOT: Final = Sentry()
