"""The numbers of the game, and the options that can change them."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Final

from pydantic import Field

from arena.errors import BadSetup
from arena.names import alphabet
from arena.options import Options

SLOTS: Final = 3
FEWEST_PLAYERS: Final = 5
MOST_PLAYERS: Final = 20
MOST_SIGNED: Final = 6
LONGEST_LINE: Final = 200

# Always in alphabetical order, so that equal trios are equal tuples.
Trio = tuple[str, str, str]


class Choice(StrEnum):
    HONOR = "HONOR"
    BETRAY = "BETRAY"

    @property
    def opposite(self) -> "Choice":
        return Choice.BETRAY if self is Choice.HONOR else Choice.HONOR


# Quicker than calling the enum.
CHOICES: Final = {choice.value: choice for choice in Choice}
# A player's points, by their own choice and then by how many of their two partners betray.
PAYOFFS: Final = {Choice.HONOR: (2, -2, 5), Choice.BETRAY: (6, -3, -4)}
# What betraying gains over honoring, against 0, 1 or 2 betraying partners.
TEMPTATION: Final = tuple(
    betray - honor
    for betray, honor in zip(PAYOFFS[Choice.BETRAY], PAYOFFS[Choice.HONOR], strict=True)
)


@lru_cache(maxsize=8192)
def trio_of(*names: str) -> Trio:
    first, second, third = sorted(names, key=alphabet)
    return first, second, third


def partners(trio: Iterable[str], player: str) -> list[str]:
    return [name for name in trio if name != player]


def payoff(own: Choice, betrayals: int) -> int:
    """In a pact with so many betrayals, one's own included."""
    return PAYOFFS[own][betrayals - (own is Choice.BETRAY)]


class PactOptions(Options):
    multipliers: tuple[Annotated[int, Field(ge=1, le=10)], ...] = Field(
        (1, 1, 1, 2),
        min_length=1,
        max_length=12,
        description="What each round's score is multiplied by, and so how many rounds there are.",
    )
    cuts: tuple[Annotated[int, Field(ge=0)], ...] | None = Field(
        None,
        description="How many go out after each round. Unless it is given, three tenths of the"
        " field go in round 2 and a fifth in round 3, always leaving five.",
    )
    missing_pact_points: int = Field(
        -4, ge=-100, le=0, description="The points for each slot left empty."
    )
    talk_windows: int = Field(4, ge=1, le=8, description="Windows of talk in a night.")
    huddle_windows: int = Field(
        2, ge=1, le=4, description="Windows of huddle in a night, besides any that talk leaves."
    )

    @property
    def rounds(self) -> int:
        return len(self.multipliers)

    def cuts_for(self, seats: int) -> tuple[int, ...]:
        if self.cuts is not None:
            return self.cuts
        spare = seats - FEWEST_PLAYERS
        first = min(seats * 3 // 10, spare)
        second = min(seats // 5, spare - first)
        before_the_final = (0, first, second, *[0] * self.rounds)[: self.rounds - 1]
        return (*before_the_final, 0)

    def check_for(self, seats: int) -> None:
        cuts = self.cuts_for(seats)
        if len(cuts) != self.rounds:
            raise BadSetup(f"Give one cut for each of the {self.rounds} rounds, not {len(cuts)}.")
        if cuts[-1]:
            raise BadSetup("The final has no cut: make the last one 0.")
        if seats - sum(cuts) < FEWEST_PLAYERS:
            raise BadSetup(
                f"Cutting {sum(cuts)} of {seats} players leaves fewer than {FEWEST_PLAYERS}."
            )
