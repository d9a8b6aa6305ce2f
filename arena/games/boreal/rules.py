"""The numbers and the words of the game."""

from enum import StrEnum
from typing import Final

from arena.calendar import Calendar
from arena.games.boreal.totems import Totem
from arena.options import Options

FEWEST_PLAYERS: Final = 6
MOST_PLAYERS: Final = 24
# From so many players, so many wolves.
WOLVES_FROM: Final = {6: 2, 10: 3, 15: 4, 20: 5}
# Counted with the living for the food need, by the number of players dealt in. One number of wolves
# serves several sizes of table, and this takes back what the village gains by its extra hands.
EXTRA_MOUTHS: Final = {
    **{6: 0, 7: 1, 8: 4, 9: 5},
    **{10: 1, 11: 2, 12: 4, 13: 5, 14: 7},
    **{15: 3, 16: 5, 17: 6, 18: 8, 19: 10},
    **{20: 5, 21: 7, 22: 9, 23: 11, 24: 13},
}
# Why an offer can't be taken once its totem has been spent.
NO_LONGER_AVAILABLE: Final = "No longer available."
ROUNDS: Final = 7
CALENDAR: Final = Calendar(ROUNDS, rounds_per_night=2)
night_of: Final = CALENDAR.night_of
OPENING_MORALE: Final = 5
MOST_ATTEMPTS: Final = 5
# In one window of the sun: enough to offer a totem to everyone at the largest table, and vote.
MOST_ACTIONS: Final = 24

CRAFT: Final = "craft"
POWER: Final = "power"
GIVE: Final = "give"
ACCEPT: Final = "accept"
VOTE: Final = "vote"
TRIBE: Final = "tribe"
NOBODY: Final = "nobody"


class BorealOptions(Options):
    """There are none: the number of seats settles everything."""

    @property
    def calendar(self) -> Calendar:
        return CALENDAR


class StageName(StrEnum):
    MOON = "moon"
    MORNING = "morning"
    NOON = "noon"
    DUSK = "dusk"


class Team(StrEnum):
    VILLAGE = "village"
    WOLVES = "wolves"

    @property
    def member(self) -> str:
        return "wolf" if self is Team.WOLVES else "villager"

    @property
    def wins(self) -> str:
        return "The wolves win" if self is Team.WOLVES else "The village wins"


class Ending(StrEnum):
    BROKEN = "broken"
    PARITY = "parity"
    SPRING = "spring"

    @property
    def winner(self) -> Team:
        return Team.VILLAGE if self is Ending.SPRING else Team.WOLVES

    @property
    def cause(self) -> str:
        return {
            Ending.BROKEN: "morale is broken",
            Ending.PARITY: "they are as many as the villagers",
            Ending.SPRING: "the winter is over",
        }[self]


class Crisis(StrEnum):
    COLD = "cold"
    HOWLING = "howling"
    DECAY = "decay"
    DESPAIR = "despair"
    FAMINE = "famine"

    @property
    def remedy(self) -> Totem:
        return _REMEDIES[self]


_REMEDIES: Final = {
    Crisis.COLD: Totem.WARMTH,
    Crisis.HOWLING: Totem.PROTECTION,
    Crisis.DECAY: Totem.REPAIR,
    Crisis.DESPAIR: Totem.JOY,
    Crisis.FAMINE: Totem.SUSTENANCE,
}


def wolves_among(players: int) -> int:
    return max(wolves for least, wolves in WOLVES_FROM.items() if players >= least)
