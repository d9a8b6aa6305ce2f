"""Two kinds of seat, compared on the seeds that both have played."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Final, NamedTuple

from arena.errors import BadSetup
from arena.names import find_name
from arena.text import counted, listed, quoted
from nightpact.lab.figures import TOO_FEW
from nightpact.lab.outcomes import Outcome, Setup
from nightpact.lab.rates import FEW_MATCHES, ByMatch, Count, Share, difference
from nightpact.lab.totals import beaten_by, pooled
from nightpact.lab.win_rates import RISK, Estimate, z_for

# The chance of finding a real gap, for which the size of a run is reckoned.
POWER: Final = 0.8
SMALL_GAP: Final = 0.03


class Contrast(NamedTuple):
    # As in a report's CSV file.
    measure: str
    label: str
    first: Share
    second: Share
    gap: Estimate
    # The same, widened for the number of measures that are compared.
    guarded: Estimate

    @property
    def differs(self) -> bool:
        return not self.guarded.low <= 0 <= self.guarded.high

    @property
    def is_open(self) -> bool:
        """No gap is shown, and one that would matter isn't ruled out."""
        return not self.differs and max(-self.gap.low, self.gap.high) > SMALL_GAP


@dataclass(frozen=True)
class Comparison:
    setup: Setup
    labels: tuple[str, str]
    seeds: int
    # Seeds that only one of the two has played, which are left out.
    unpaired: int
    # Seeds on which they played apart, against different rivals.
    unlike: int
    # Only the measures in which both had a chance. The win rate is first.
    contrasts: Sequence[Contrast]

    @property
    def warnings(self) -> list[str]:
        warnings, (first, second) = [TOO_FEW] * (self.seeds < FEW_MATCHES), self.labels
        if self.unpaired:
            warnings.append(f"Left out: {counted(self.unpaired, 'seed')} that only one has played.")
        if self.unlike:
            warnings.append(
                f"On {counted(self.unlike, 'seed')} they met different rivals, which may be the"
                " cause of any difference."
            )
        if level := [one.label.lower() for one in self.contrasts if one.is_open]:
            warnings.append(
                f"With {counted(self.seeds, 'seed')}, this run is too small to tell {first} from"
                f" {second} by {listed(level, 'or')}. That doesn't show that they are alike."
            )
        return warnings

    def seeds_needed(self, contrast: Contrast) -> int | None:
        """Roughly, to find a gap as large as the one seen. None if it is nil, or is found."""
        gap, low, high = contrast.guarded
        if not contrast.is_open or abs(gap) < 1e-9:
            return None
        z = z_for(RISK / len(self.contrasts))
        reach = (gap - low if gap > 0 else high - gap) * (z + z_for(2 * (1 - POWER))) / z
        needed = ceil(self.seeds * (reach / gap) ** 2)
        step: int = 10 ** max(len(str(needed)) - 2, 0)
        return ceil(needed / step) * step


def compare(outcomes: Iterable[Outcome], labels: Sequence[str]) -> Comparison:
    """The outcomes share a setup. With no labels, it takes those of the only two kinds."""
    by_kind: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    meanings: dict[str, set[str]] = defaultdict(set)
    for outcome in outcomes:
        for label, meaning in outcome.labels:
            meanings[label].add(meaning)
        for kind in dict.fromkeys(showing.kind for showing in outcome.showings):
            by_kind[kind][outcome.seed].append(outcome._replace(verdicts=(), deceits=()))
    first, second = pair = _chosen(labels, list(by_kind))
    for label in pair:
        if len(meanings[label]) > 1:
            raise BadSetup(
                f"{quoted(label)} is not the same seat in all these records. Label them apart."
            )
    seeds = [seed for seed in by_kind[first] if seed in by_kind[second]]
    if not seeds:
        raise BadSetup(
            f"{first} and {second} have played no seed in common. Seat them at one table, or give"
            " both runs the same --seed."
        )
    setup = by_kind[first][seeds[0]][0].setup
    ones, others = (
        zip(*(_counts(by_kind[kind][seed], kind) for seed in seeds), strict=True) for kind in pair
    )
    measures = [
        (names, one, other)
        for names, one, other in zip(_measures(setup), ones, others, strict=True)
        if ByMatch.of(one).chances and ByMatch.of(other).chances
    ]
    contrasts = [
        Contrast(
            *names,
            ByMatch.of(one).share(),
            ByMatch.of(other).share(),
            difference(one, other),
            difference(one, other, RISK / len(measures)),
        )
        for names, one, other in measures
    ]
    unpaired = len(by_kind[first].keys() ^ by_kind[second].keys())
    unlike = sum(
        _rivals(by_kind[first][seed], pair) != _rivals(by_kind[second][seed], pair)
        for seed in seeds
    )
    return Comparison(setup, pair, len(seeds), unpaired, unlike, contrasts)


def _chosen(labels: Sequence[str], kinds: Sequence[str]) -> tuple[str, str]:
    found = [label if label in kinds else find_name(label, kinds) for label in labels or kinds]
    match found:
        case [str(first), str(second)] if first != second:
            return first, second
    raise BadSetup(f"Give --labels two of the kinds of seat: {listed(map(quoted, kinds))}.")


def _measures(setup: Setup) -> list[tuple[str, str]]:
    habits = ((habit.name, habit.label) for habit in setup.game.habits)
    ranking = ("win_rate", "Win rate"), ("rivals_above", "Rivals placed above it")
    return [*ranking, *habits, ("defaults", "Defaults")]


def _counts(outcomes: Sequence[Outcome], kind: str) -> list[Count]:
    """For each measure, on one seed. Matches that share a seed make one trial."""
    seats = [(one, showing) for one in outcomes for showing in one.showings if showing.kind == kind]
    own = [showing for _, showing in seats]
    wins = sum(showing.won / sum(row.won for row in one.showings) for one, showing in seats)
    habits = map(pooled, zip(*(showing.habits for showing in own), strict=True))
    defaults = pooled(showing.defaults for showing in own)
    return [(wins, len(own)), beaten_by(own, outcomes[0].setup.seats), *habits, defaults]


def _rivals(outcomes: Sequence[Outcome], pair: tuple[str, str]) -> Counter[str]:
    return Counter(showing.kind for showing in outcomes[0].showings if showing.kind not in pair)
