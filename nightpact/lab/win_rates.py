"""Win rates, and how far they can be trusted. docs/reference/report.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import ceil, exp, floor, lgamma, log, sqrt
from statistics import NormalDist
from typing import Final, NamedTuple

RISK: Final = 0.05
# Fewer matches than this don't show that a game always shares its win.
_ENOUGH_MATCHES: Final = 100


class WinRate(NamedTuple):
    """A win rate per seat, with its 95% interval."""

    wins: float
    seats: int
    low: float
    high: float

    @property
    def rate(self) -> float:
        return self.wins / self.seats


@dataclass(slots=True)
class Wins:
    """What some of a table's seats have won. They compete for one win, so a match is one trial."""

    seats: int = 0
    # Matches in which they held every seat, and so were sure to win.
    walkovers: int = 0
    contests: int = 0
    won: float = 0
    # The most of one win that they could have taken, given how many shared it.
    most: float = 0

    def add(self, *, held: int, winning: int, winners: int, players: int) -> None:
        """In one match they had `held` of the `players`, and `winning` of the `winners`."""
        self.seats += held
        if held == players:
            self.walkovers += 1
        else:
            self.contests += 1
            self.won += winning / winners
            self.most = max(self.most, min(1, held / winners))

    def estimate(self) -> WinRate:
        low, high = (bound * self._stake for bound in wilson(self._stakes_won, self.contests))
        return WinRate(
            wins=self.walkovers + self.won,
            seats=self.seats,
            low=(self.walkovers + low) / self.seats,
            high=(self.walkovers + high) / self.seats,
        )

    def p_value(self, fair_share: float) -> float:
        """The chance of straying this far, either way, from a fair share of every win."""
        chance, won = fair_share / self._stake, self._stakes_won
        if chance >= 1:
            # Everyone shared every win.
            return 1
        # Parts of a win are rounded towards the fair share.
        if floor(won) > chance * self.contests:
            return min(1, 2 * _at_least(floor(won), self.contests, chance))
        if ceil(won) < chance * self.contests:
            return min(1, 2 * _at_least(self.contests - ceil(won), self.contests, 1 - chance))
        return 1

    @property
    def _stake(self) -> float:
        """The most that a match can yield. Taking it as all or nothing only widens intervals."""
        return self.most if self.contests >= _ENOUGH_MATCHES else 1

    @property
    def _stakes_won(self) -> float:
        return min(self.won / self._stake, self.contests)


class Estimate(NamedTuple):
    """A chance, or a difference of two, with its 95% interval."""

    value: float
    low: float
    high: float


def chance_of(outcomes: Sequence[bool]) -> Estimate:
    times, trials = sum(outcomes), len(outcomes)
    return Estimate(*(count / trials for count in (times, *wilson(times, trials))))


def paired_difference(first: Sequence[bool], second: Sequence[bool]) -> Estimate:
    """How much likelier the first is, from trials in pairs. The interval is Agresti and Min's."""
    pairs = list(zip(first, second, strict=True))
    ahead, behind = pairs.count((True, False)), pairs.count((False, True))
    # Half a trial is added to each of the four ways in which a pair can go.
    trials = len(pairs) + 2
    middle = (ahead - behind) / trials
    spread = z_for(RISK) * sqrt(((ahead + behind + 1) / trials - middle**2) / trials)
    return Estimate(
        (ahead - behind) / len(pairs), max(middle - spread, -1), min(middle + spread, 1)
    )


def z_for(risk: float) -> float:
    return NormalDist().inv_cdf(1 - risk / 2)


def wilson(successes: float, trials: float, risk: float = RISK) -> tuple[float, float]:
    """Wilson's interval with a continuity correction, as counts."""
    z = z_for(risk)

    def lower(count: float) -> float:
        if (count := count - 0.5) <= 0:
            return 0
        spread = z * sqrt(count * (1 - count / trials) + z**2 / 4)
        return trials * (count + z**2 / 2 - spread) / (trials + z**2)

    return lower(successes), trials - lower(trials - successes)


def _at_least(successes: int, trials: int, chance: float) -> float:
    """The binomial tail, from a count above the mean."""

    def exactly(count: int) -> float:
        ways = lgamma(trials + 1) - lgamma(count + 1) - lgamma(trials - count + 1)
        return exp(ways + count * log(chance) + (trials - count) * log(1 - chance))

    return sum(takewhile(lambda term: term > 1e-18, map(exactly, range(successes, trials + 1))))
