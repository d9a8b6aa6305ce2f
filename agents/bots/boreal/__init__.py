from typing import Final

from agents.bots.boreal.saboteur import Saboteur
from agents.bots.boreal.steward import Steward
from agents.bots.boreal.temperaments import Drifter, Shaman

BOTS: Final = (Shaman(), Drifter())
# Drifters in the empty seats would lose the village most matches.
HOUSE_BOTS: Final = (Shaman(),)
# Each plays for one team, whichever it is dealt.
LAB_BOTS: Final = (Steward(), Saboteur())
