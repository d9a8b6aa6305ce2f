"""A run of many matches. Each follows from the run's seed and its own number, and nothing else."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

from arena.chain import canonical, digest_of
from arena.chance import Chance
from nightpact.matches.lineup import Lineup

MOST_MATCHES: Final = 100_000_000


@dataclass(frozen=True)
class Run:
    """Its matches are numbered from 1, like the lines of its file."""

    lineup: Lineup
    seed: str

    @cached_property
    def digest(self) -> str:
        """The same for every command that plays or carries on this run."""
        lineup, terms = self.lineup, self.lineup.terms
        rules = [terms.game.name, terms.game.version, terms.options.model_dump(mode="json")]
        labels = {label: one.model_dump() for label, one in lineup.labels.items()}
        return digest_of(canonical([self.seed, rules, [*lineup.seats.items()], labels]))[:16]

    def seed_of(self, number: int) -> str:
        # The first match has the run's own seed, and so a file of records says what that was.
        if number == 1:
            return self.seed
        return str(Chance(self.seed).below(10**15, "match", number - 1))

    def lineup_of(self, number: int) -> Lineup:
        """A lap is n matches, for n players. Kinds move one seat each match, and names each lap.

        So a lap gives each kind every seat and every name, and n laps give it every pair of them.
        """
        terms, kinds = self.lineup.terms, list(self.lineup.seats.values())
        count = len(kinds)
        lap, step = divmod(number - 1, count)
        if lap:
            # Unshuffled, a kind would nearly always precede the same rival in the alphabet.
            chance = Chance(self.seed).within("lap", lap)
            kinds = [kinds[place] for place in sorted(range(count), key=chance.lot)]
        seats = {
            terms.players[(seat + lap) % count]: kinds[(seat - step) % count]
            for seat in range(count)
        }
        return replace(self.lineup, terms=replace(terms, players=tuple(seats)), seats=seats)
