"""The bots of Weapons."""

from typing import Final

from arena.bot import Idle
from arena.games.weapons.bots.temperaments import Brawler, Fort, Guard, Medic, Raider

BOTS: Final = (Raider(), Guard(), Fort(), Brawler(), Medic(), Idle())
NEUTRAL_BOT: Final = Guard()
