"""Weapons: hold the Gold squares for tribute, and spend as little as you dare on staying alive."""

from arena.games.weapons.game import Weapons

VERSIONS = (Weapons(),)
