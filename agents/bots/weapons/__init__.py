from typing import Final

from agents.bots.bot import Idle
from agents.bots.weapons.temperaments import Brawler, Fort, Guard, Medic, Raider

BOTS: Final = (Raider(), Guard(), Fort(), Brawler(), Medic(), Idle())
NEUTRAL_BOT: Final = Guard()
