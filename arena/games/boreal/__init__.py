"""Boreal: keep a tribe's morale up through seven days of winter, with wolves among you."""

from arena.games.boreal.game import Boreal
from arena.games.boreal.version1 import BorealV1

VERSIONS = (BorealV1(), Boreal())
