"""What the referee keeps between windows."""

from collections.abc import Sequence
from enum import StrEnum

from arena.games.trust.orders import Orders
from arena.games.trust.rules import OPENING_BANK, TrustOptions
from arena.names import alphabetical
from arena.stages import Position
from arena.values import value


class StageName(StrEnum):
    DISCUSSION = "discussion"
    BANKING = "banking"
    OVER = "over"


@value
class Account:
    player: str
    bank: int
    orders: Orders = Orders()


@value
class Exit:
    player: str
    bank: int
    round: int
    # The window of that round in which they left, from 0. None for a victim.
    window: int | None = None


@value
class State:
    options: TrustOptions
    # In alphabetical order, so that seats can't matter.
    living: tuple[Account, ...]
    out: tuple[Exit, ...] = ()
    round: int = 1
    stage: StageName = StageName.DISCUSSION
    # The windows of this round that have closed.
    closed: int = 0
    # For each round processed: its players' orders, and their banks once all was paid.
    books: tuple[tuple[Account, ...], ...] = ()

    @property
    def position(self) -> Position | None:
        if self.stage is StageName.OVER:
            return None
        return Position(
            self.round, self.stage, self.closed if self.stage is StageName.DISCUSSION else 0
        )

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(account.player for account in self.living)

    @property
    def is_truce(self) -> bool:
        return self.options.is_truce(self.round)


def opening_state(players: Sequence[str], options: TrustOptions) -> State:
    return State(options, tuple(Account(name, OPENING_BANK) for name in alphabetical(players)))
