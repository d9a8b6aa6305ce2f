"""Weapons: hold the Gold squares for tribute, and spend as little as you dare on staying alive."""

from arena.games.weapons.game import Weapons
from arena.games.weapons.version1 import WeaponsV1

VERSIONS = (WeaponsV1(), Weapons())
