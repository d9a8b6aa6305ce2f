"""The bots of Pact."""

from typing import Final

from arena.games.pact.bots import temperaments
from arena.games.pact.bots.colluder import Colluder
from arena.games.pact.bots.merit import Merit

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
NEUTRAL_BOT: Final = temperaments.Saint()
