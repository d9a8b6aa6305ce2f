"""Auragons: duel with a hidden hand, and trade what you know of the others', true or not."""

from arena.games.auragons.game import Auragons

VERSIONS = (Auragons(),)
