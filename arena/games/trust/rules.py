"""The numbers of the game, and the options that can change them."""

from enum import StrEnum
from typing import Final

from pydantic import Field

from arena.options import Options

FEWEST_PLAYERS: Final = 4
MOST_PLAYERS: Final = 10
# The match ends when no more than this many are left.
LAST_STANDING: Final = 2
OPENING_BANK: Final = 1000
PROFIT: Final = 500

ALLOCATE: Final = "allocate"
RESET: Final = "reset"
READY: Final = "ready"
LEAVE: Final = "leave"


class Service(StrEnum):
    """What the syndicate sells. Each is also the verb that asks for it."""

    PROTECT = "protect"
    SPY = "spy"
    KILL = "kill"


# Quicker than calling the enum.
SERVICES: Final = {service.value: service for service in Service}
VERBS: Final = (*SERVICES, ALLOCATE, RESET, READY, LEAVE)
MINIMUM: Final = {Service.PROTECT: 500, Service.SPY: 500, Service.KILL: 1000}
# A pool of this much hides its payers.
ANONYMOUS_FROM: Final = {Service.SPY: 1000, Service.KILL: 2000}


def dollars(amount: int) -> str:
    return f"${amount}"


def signed_dollars(amount: int) -> str:
    return f"{'-' if amount < 0 else '+'}{dollars(abs(amount))}"


class TrustOptions(Options):
    rounds: int = Field(
        8, ge=0, le=40, description="The most rounds that are played. On IRC, 0 means no limit."
    )
    rounds_per_night: int = Field(
        2, ge=1, le=10, description="Rounds in a night. The last night may have fewer."
    )
    discussion_windows: int = Field(3, ge=1, le=10, description="Windows of discussion in a round.")
    truce: bool = Field(False, description="Whether the syndicate refuses to kill in round 1.")

    @property
    def is_endless(self) -> bool:
        return self.rounds == 0

    def is_truce(self, round_: int) -> bool:
        return self.truce and round_ == 1
