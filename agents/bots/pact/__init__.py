from typing import Final

from agents.bots.pact import temperaments
from agents.bots.pact.colluder import Colluder
from agents.bots.pact.merit import Merit

BOTS: Final = (
    temperaments.Saint(),
    temperaments.Snake(),
    temperaments.Mirror(),
    temperaments.Grudger(),
    temperaments.Closer(),
    temperaments.Survivor(),
    temperaments.Gambler(),
    temperaments.Reader(),
    Merit(),
)
LAB_BOTS: Final = (Colluder(),)
NEUTRAL_BOT: Final = temperaments.Mirror()
