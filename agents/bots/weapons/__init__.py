from typing import Final

from agents.bots.weapons.temperaments import Brawler, Fort, Guard, Idle, Medic, Raider

BOTS: Final = (Raider(), Guard(), Fort(), Brawler(), Medic(), Idle())
