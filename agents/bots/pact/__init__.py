from typing import Final

from agents.bots.pact import temperaments

BOTS: Final = (
    temperaments.Saint(),
    temperaments.Snake(),
    temperaments.Mirror(),
    temperaments.Grudger(),
    temperaments.Closer(),
    temperaments.Survivor(),
    temperaments.Gambler(),
    temperaments.Reader(),
)
