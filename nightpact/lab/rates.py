"""Rates whose intervals take the match as the trial. docs/reference/report.md has the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import atan, cos, hypot, pi, sin, sqrt
from typing import Final, NamedTuple

from nightpact.lab.win_rates import RISK, Estimate, wilson, z_for

# Past this, Student's t is the normal curve to three places.
_MANY: Final = 1_000
# In pairs. At even odds, 2 would be Newcombe's correction for continuity.
DISCOUNT: Final = 3
# With fewer matches, a run may well have missed the rare ones in which a player acts otherwise.
FEW_MATCHES: Final = 30

# What happened in one match, and the chances that it had.
Count = tuple[float, float]


class Share(NamedTuple):
    """A rate with its interval. With no chances, it has neither."""

    times: float
    chances: float
    low: float = 0
    high: float = 1

    @property
    def rate(self) -> float:
        return self.times / self.chances


@dataclass(slots=True)
class ByMatch:
    """A running rate. The choices of one match sway each other, so they are no separate trials."""

    matches: int = 0
    times: float = 0
    chances: float = 0
    _times_squared: float = 0
    _products: float = 0
    _chances_squared: float = 0

    @classmethod
    def of(cls, counts: Sequence[Count]) -> "ByMatch":
        rate = cls()
        for count in counts:
            rate.add(*count)
        return rate

    def add(self, times: float, chances: float) -> None:
        if chances:
            self.matches += 1
            self.times += times
            self.chances += chances
            self._times_squared += times**2
            self._products += times * chances
            self._chances_squared += chances**2

    def share(self, risk: float = RISK) -> Share:
        """Wilson's interval, on as many trials as would vary as much as the matches did."""
        if not self.chances:
            return Share(0, 0)
        rate, trials = self.times / self.chances, self._effective_trials(risk)
        low, high = wilson(rate * trials, trials, risk)
        return Share(self.times, self.chances, low / trials, high / trials)

    def _effective_trials(self, risk: float) -> float:
        rate, count = self.times / self.chances, self.matches
        spread = self._times_squared - 2 * rate * self._products + rate**2 * self._chances_squared
        # Matches that are all alike don't show how far a match's choices go together.
        if count < 2 or spread < 1e-9 * self._chances_squared:
            return count
        variance = count / (count - 1) * spread / self.chances**2
        trials = min(rate * (1 - rate) / variance, self.chances)
        return trials * (z_for(risk) / _t_for(risk, min(count - 1, _MANY))) ** 2


def difference(first: Sequence[Count], second: Sequence[Count], risk: float = RISK) -> Estimate:
    """The first rate less the second, from matches in pairs. Both must have had a chance.

    It is Newcombe's way: the two intervals are joined, allowing for how the pairs move together.
    """
    one, other = (ByMatch.of(counts).share(risk) for counts in (first, second))
    misses = [
        [times - share.rate * chances for times, chances in counts]
        for share, counts in ((one, first), (other, second))
    ]
    scale = hypot(*misses[0]) * hypot(*misses[1])
    shared = sum(a * b for a, b in zip(*misses, strict=True))
    together = shared / scale if scale > 1e-9 else 0
    # A few pairs that all agree may hide a rare one that doesn't, so agreement is discounted.
    together = min(together, max(together - DISCOUNT / len(first), 0))

    def joined(a: float, b: float) -> float:
        return sqrt(max(a**2 + b**2 - 2 * together * a * b, 0))

    gap = one.rate - other.rate
    below = joined(one.rate - one.low, other.high - other.rate)
    return Estimate(gap, gap - below, gap + joined(one.high - one.rate, other.rate - other.low))


@cache
def _t_for(risk: float, freedom: int) -> float:
    """The t that Student's curve passes, either way, with this chance."""
    low, high = 0.0, 1e6
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < 1 - risk else (low, middle)
    return high


def _within(t: float, freedom: int) -> float:
    """The chance of less than t either way, by the finite series for whole degrees of freedom."""
    angle, is_odd = atan(t / sqrt(freedom)), freedom % 2
    total, term = 0.0, cos(angle) ** is_odd
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * total) if is_odd else sin(angle) * total
