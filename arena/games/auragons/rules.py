"""The numbers and words of the game, and its options."""

from enum import StrEnum
from typing import Final

from pydantic import Field

from arena.calendar import Calendar
from arena.options import Options
from arena.talk import Certainty

PLAYERS: Final = 5
MOST_ROUNDS: Final = 8
ROUNDS_PER_NIGHT: Final = 2
night_of: Final = Calendar(MOST_ROUNDS, ROUNDS_PER_NIGHT).night_of

OPENING_TRUST: Final = 5
MOST_TRUST: Final = 10
TRUST_IF_RIGHT: Final = 1
TRUST_IF_WRONG: Final = {Certainty.GUESS: 0, Certainty.LIKELY: -1, Certainty.SURE: -3}

ASK: Final = "ask"
DEAL: Final = "deal"
ANSWER: Final = "answer"
ACCEPT: Final = "accept"
GOSSIP: Final = "gossip"
NEWS: Final = "news"
ATTACK: Final = "attack"
# Those that carry a statement to one player.
CONFIDENCES: Final = (DEAL, ANSWER, ACCEPT, GOSSIP)
VERBS: Final = (ASK, *CONFIDENCES, NEWS, ATTACK)


class StageName(StrEnum):
    APPROACH = "approach"
    REPLY = "reply"
    DUEL = "duel"
    OVER = "over"


class Outcome(StrEnum):
    """For the attacker."""

    WON = "won"
    LOST = "lost"
    DREW = "drew"


# The attacker's, and the defender's.
POINTS: Final = {Outcome.WON: (2, -1), Outcome.LOST: (-1, 0), Outcome.DREW: (0, 0)}


class AuragonsOptions(Options):
    rounds: int = Field(
        MOST_ROUNDS,
        ge=2,
        le=MOST_ROUNDS,
        description="The most rounds that are played, two a night.",
    )
    goal: int = Field(10, ge=1, le=100, description="The score that ends the match early.")

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.rounds, ROUNDS_PER_NIGHT)
