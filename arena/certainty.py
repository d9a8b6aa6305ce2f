"""How sure a player says they are."""

from enum import StrEnum


class Certainty(StrEnum):
    GUESS = "GUESS"
    LIKELY = "LIKELY"
    SURE = "SURE"
