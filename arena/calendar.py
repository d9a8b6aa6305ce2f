"""How the rounds of a match fall into nights."""

from typing import NamedTuple

from arena.text import counted


class Calendar(NamedTuple):
    # 0 if there is no limit.
    rounds: int
    rounds_per_night: int

    @property
    def nights(self) -> int:
        return self.night_of(self.rounds or 1)

    @property
    def longest_night(self) -> int:
        """The most rounds in one night."""
        return min(self.rounds_per_night, self.rounds or self.rounds_per_night)

    def in_words(self, round_name: str = "round") -> str:
        """For a rulebook, since a prompt speaks of nights."""
        rounds = counted(self.longest_night, round_name)
        return f"A night has {rounds}, and its windows are numbered straight through."

    def night_of(self, round_: int) -> int:
        return (round_ - 1) // self.rounds_per_night + 1

    def ends_night(self, round_: int) -> bool:
        return round_ % self.rounds_per_night == 0 or round_ == self.rounds
