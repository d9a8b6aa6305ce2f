"""Boreal: keep a tribe's morale up through seven days of winter, with wolves among you."""

from arena.games.boreal.game import Boreal

VERSIONS = (Boreal(),)
