"""The one set of figures that the text, the HTML and the CSV all show."""

import json
from dataclasses import dataclass
from typing import Final, NamedTuple

from arena.game import AnyGame
from arena.text import counted, listed
from nightpact.formats.dollars import fine_dollars
from nightpact.lab.outcomes import Setup
from nightpact.lab.rates import FEW_MATCHES, Share
from nightpact.lab.win_rates import RISK, Estimate, WinRate

NO_FIGURE: Final = "n/a"
METHOD: Final = (
    "Win rates are per seat. Every interval is 95%, and takes the match as the trial. A win shared"
    " by k players counts 1/k, and tied players get the mean of their places."
)
LIES_METHOD: Final = (
    "A lie counts once for each kind that heard it, and a kind with more seats hears more."
)
TOO_FEW: Final = (
    f"Under {FEW_MATCHES} matches, even the intervals can mislead: a rare kind of match may not"
    " have come up."
)
CAUTION: Final = "The rules may be the cause, or kinds of seat that keep to the same places."


class Kind(NamedTuple):
    """All the seats that one bot or model played."""

    name: str
    wins: WinRate
    mean_place: Estimate
    # In the order of the game's habits.
    habits: tuple[Share, ...]
    defaults: Share
    # In all. None unless every one of its records gives a cost.
    microdollars: int | None

    @property
    def place_interval(self) -> str:
        return f"{self.mean_place.low:.1f} to {self.mean_place.high:.1f}"

    @property
    def cost_per_seat(self) -> str:
        if self.microdollars is None:
            return NO_FIGURE
        # Rounded up, so that a model is never shown as free.
        return fine_dollars(-(-self.microdollars // self.wins.seats))


class Liar(NamedTuple):
    """One kind's lies. In each rate the chances are lies, and the times are those that paid."""

    name: str
    lies: Share
    # For every kind, in the report's order: the lies that any of its seats heard.
    to: dict[str, Share]

    @property
    def most_lied_to(self) -> str:
        most = sorted(self.to, key=lambda kind: -self.to[kind].chances)[:3]
        return ", ".join(f"{kind} {n:,.0f}" for kind in most if (n := self.to[kind].chances))


class Position(NamedTuple):
    number: int
    wins: WinRate
    # Multiplied by the number of positions that the report tests.
    p_value: float

    @property
    def stands_out(self) -> bool:
        return self.p_value < RISK


class Numbering(NamedTuple):
    """A way to number the players that ought not to matter."""

    # For the spreadsheet.
    name: str
    label: str
    positions: tuple[Position, ...]

    @property
    def verdict(self) -> str:
        if self.is_within_chance:
            return f"Wins by {self.label} are within chance."
        leanings = []
        for word, gains in (("more", True), ("less", False)):
            if numbers := [
                str(position.number)
                for position in self.positions
                if position.stands_out and (position.wins.rate > 1 / len(self.positions)) == gains
            ]:
                who = "number {} wins" if len(numbers) == 1 else "numbers {} win"
                leanings.append(f"{who.format(listed(numbers))} {word} than a fair share")
        return f"Wins by {self.label} are beyond chance: {'; '.join(leanings)}."

    @property
    def is_within_chance(self) -> bool:
        return not any(position.stands_out for position in self.positions)


class Answers(NamedTuple):
    question: str
    rates: dict[str, Share]


@dataclass(frozen=True)
class Figures:
    game: AnyGame
    setup: Setup
    matches: int
    # Best first.
    kinds: tuple[Kind, ...]
    numberings: tuple[Numbering, ...]
    questions: tuple[Answers, ...]
    # Only the kinds that lied, the busiest first.
    liars: tuple[Liar, ...]
    copies: int = 0

    @property
    def title(self) -> str:
        return f"{self.game.title}: {counted_matches(self.matches)} of {self.setup.seats} players"

    @property
    def left_out(self) -> str:
        return copies_notice(self.copies) if self.copies else ""

    @property
    def too_small(self) -> str:
        """A warning, if there are few matches, or the best kind may be so by luck."""
        (best, *rest), warnings = self.kinds, [TOO_FEW] * (self.matches < FEW_MATCHES)
        if level := [kind.name for kind in rest if kind.wins.high >= best.wins.low]:
            warnings.append(
                f"This run may be too small to tell {best.name} from {listed(level, 'or')} by win"
                " rate: their intervals overlap. The command compare tests a pair."
            )
        return " ".join(warnings)

    @property
    def terms(self) -> dict[str, str]:
        options = json.loads(self.setup.options)
        return {"rules": f"version {self.setup.rules}"} | {
            option.replace("_", " "): _setting(value) for option, value in options.items()
        }

    @property
    def fair_share(self) -> float:
        return 1 / self.setup.seats

    @property
    def cost(self) -> str:
        costs = [kind.microdollars for kind in self.kinds]
        return NO_FIGURE if None in costs else fine_dollars(sum(filter(None, costs)))

    @property
    def small_print(self) -> str:
        """The caveats on the verdicts about seats and the alphabet."""
        tests = sum(len(numbering.positions) for numbering in self.numberings)
        allowance = (
            f"Some 95% intervals miss the fair share by luck, so the verdicts allow for making"
            f" {tests} comparisons. A bias smaller than the intervals can go unseen."
        )
        fair = all(numbering.is_within_chance for numbering in self.numberings)
        return allowance if fair else f"{CAUTION} {allowance}"


def counted_matches(count: int) -> str:
    return "1 match" if count == 1 else f"{count:,} matches"


def copies_notice(copies: int) -> str:
    return f"Each match counts once. Left out: {counted(copies, 'repeated record')}."


def percent(fraction: float) -> str:
    """A rare event is not rounded to 0.0%, nor a nearly certain one to 100.0%."""
    if 0 < fraction < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= fraction < 1 - 1e-9 else f"{fraction:.1%}"


def share(rate: Share) -> str:
    return percent(rate.rate) if rate.chances else NO_FIGURE


def interval(wins: WinRate | Share) -> str:
    if isinstance(wins, Share) and not wins.chances:
        return ""
    return "exact" if wins.low == wins.high else f"{wins.low * 100:.1f} to {wins.high:.1%}"


def _setting(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_setting, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "not set" if value is None else str(value)
