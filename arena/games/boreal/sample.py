"""One sun in the Cold, tallied every way that the front page lets a visitor choose."""

from arena.events import EVERYONE
from arena.games.boreal.events import Tallied
from arena.games.boreal.rules import FEWEST_PLAYERS, OPENING_MORALE, Crisis
from arena.games.boreal.tally import Needs, Tally
from arena.games.boreal.totems import Totem, pile


def sample_sun(*, poisons: bool, wastes: bool) -> Tallied:
    village = [Totem.SUSTENANCE] * 3 + [Totem.WARMTH] * 7
    wolf = [Totem.HUNGER if poisons else Totem.SUSTENANCE, Totem.JOY if wastes else Totem.WARMTH]
    tally = Tally(Needs(Crisis.COLD, FEWEST_PLAYERS), pile(village + wolf))
    return Tallied(audience=EVERYONE, tally=tally, morale=OPENING_MORALE + tally.change)
