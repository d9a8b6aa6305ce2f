"""The four roles, and what each can craft."""

from collections.abc import Callable
from enum import StrEnum
from typing import Final, NamedTuple

from arena.games.boreal.rules import Team
from arena.games.boreal.totems import Pile, Totem, pile

# A number from 0 to 99, given what it is for and the number of the attempt.
Roll = Callable[[str, int], int]

# The chances in a hundred of each of a crafter's three yields.
YIELD_ODDS: Final = (45, 35, 20)
HUNGER_ODDS: Final = 50
OPENING_SUSTENANCE: Final = 3
OPENING_OWN: Final = 2


class Trade(NamedTuple):
    own: Totem
    second: Totem
    # Taken off the odds of every attempt but the first, once for each of them.
    penalty: int
    power: str


class Role(StrEnum):
    FIREKEEPER = "firekeeper"
    WATCHER = "watcher"
    BUILDER = "builder"
    SINGER = "singer"

    @property
    def trade(self) -> Trade:
        return _TRADES[self]

    @property
    def opening_totems(self) -> Pile:
        return pile([Totem.SUSTENANCE] * OPENING_SUSTENANCE + [self.trade.own] * OPENING_OWN)

    def odds(self, attempts: int) -> int:
        """In a hundred, for each attempt after the first."""
        return 100 - self.trade.penalty * (attempts - 1)

    def expected(self, attempts: int) -> tuple[float, float]:
        """On average: the successes, and the hunger that comes of failures."""
        failures = (attempts - 1) * (100 - self.odds(attempts)) / 100
        return attempts - failures, failures * HUNGER_ODDS / 100

    def yields(self, team: Team) -> Pile:
        """Likeliest first."""
        own, second, *_ = self.trade
        if team is Team.WOLVES:
            return Totem.HUNGER, own, second
        return own, Totem.SUSTENANCE, second


_TRADES: Final = {
    Role.FIREKEEPER: Trade(Totem.WARMTH, Totem.PROTECTION, 12, "burns all the target's hunger"),
    Role.WATCHER: Trade(
        Totem.PROTECTION, Totem.REPAIR, 14, "sees one of the target's totems, by lot"
    ),
    Role.BUILDER: Trade(Totem.REPAIR, Totem.JOY, 16, "has the target craft one extra totem"),
    Role.SINGER: Trade(
        Totem.JOY, Totem.WARMTH, 18, "adds a free copy to the target's first tribe gift this round"
    ),
}


def success(role: Role, team: Team, roll: int) -> Totem:
    likeliest, likely, _ = YIELD_ODDS
    return role.yields(team)[(roll >= likeliest) + (roll >= likeliest + likely)]


def craft(role: Role, team: Team, attempts: int, roll: Roll) -> Pile:
    """In the order of the attempts, which is the order in which they fill an inventory."""
    made = []
    for attempt in range(attempts):
        if attempt == 0 or roll("success", attempt) < role.odds(attempts):
            made.append(success(role, team, roll("kind", attempt)))
        elif roll("failure", attempt) < HUNGER_ODDS:
            made.append(Totem.HUNGER)
    return tuple(made)
