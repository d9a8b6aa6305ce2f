"""The bots of Boreal."""

from typing import Final

from arena.games.boreal.bots.saboteur import Saboteur
from arena.games.boreal.bots.steward import Steward
from arena.games.boreal.bots.temperaments import Drifter, Shaman

BOTS: Final = (Shaman(), Drifter())
# Drifters in the empty seats would lose the village most matches.
HOUSE_BOTS: Final = (Shaman(),)
# Each plays for one team, whichever it is dealt.
LAB_BOTS: Final = (Steward(), Saboteur())
