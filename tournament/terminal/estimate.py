"""What a run's models are likely to cost, said before any is called. In microdollars."""

from collections import Counter
from dataclasses import dataclass
from typing import Final, Self

from agents.llm.prices import DOLLAR
from arena.text import counted
from tournament.money import fine_dollars
from tournament.quotes import largest_call, usual_move
from tournament.terminal.lineup import Lineup

# A script that names no cap must run, and a slip in --matches must not be ruinous.
USUAL_CAP: Final = 10 * DOLLAR


@dataclass(frozen=True)
class Estimate:
    """For one match."""

    expected: int
    # No model goes out, and every move needs the largest call there can be, and a retry too.
    worst: int
    basis: str

    @classmethod
    def of(cls, lineup: Lineup) -> Self:
        game, options, seats = lineup.terms.game, lineup.terms.options, len(lineup.seats)
        windows, fields = game.most_windows(options), game.field_sizes(options, seats)
        models = [lineup.providers.find(name) for name in lineup.models.values()]
        prices = Counter(model.price for model in models)
        basis = "; ".join(f"{counted(n, 'model seat')} at {price}" for price, n in prices.items())
        basis += "."
        if any(model.price_is_a_guess for model in models):
            basis += " It is a guess: set NIGHTPACT_INPUT_PRICE and NIGHTPACT_OUTPUT_PRICE."
        usual = sum(usual_move(game, seats, model, model.price) for model in models)
        largest = sum(largest_call(model, model.price) for model in models)
        return cls(
            expected=windows * sum(fields) * usual // seats,
            worst=windows * len(fields) * 2 * largest,
            basis=basis,
        )

    def quote(self, matches: int, cap: int | None, spent: int) -> str:
        sentences = [
            f"The matches to play should cost about {fine_dollars(matches * self.expected)}, and"
            f" {fine_dollars(matches * self.worst)} at worst, for {self.basis}",
            f"With no --cap, the cap is {fine_dollars(USUAL_CAP)}."
            if cap is None
            else f"The cap is {fine_dollars(cap)}.",
        ]
        if spent:
            sentences.append(f"The matches in the file have used {fine_dollars(spent)} of it.")
        if spent + matches * self.expected > (USUAL_CAP if cap is None else cap):
            sentences.append("It may stop the run early.")
        return "\n".join((sentences[0], " ".join(sentences[1:])))
