"""Everything that can happen in a match of Trust.

What several payers learn is told to each in an event of their own, as an audience would name them
to one another.
"""

from collections.abc import Iterable

from arena.events import Arrange, Event
from arena.games.trust.orders import Orders, Sum, errand
from arena.games.trust.rules import Service, dollars
from arena.text import listed
from arena.values import named_value, value


def _sums(sums: Iterable[Sum], arrange: Arrange) -> str:
    by_name = {one.player: one for one in sums}
    return ", ".join(str(by_name[name]) for name in arrange(by_name))


def _spending(orders: Orders, share: int, arrange: Arrange) -> str:
    gifts = [_sums(orders.allocations, arrange)] if orders.allocations else []
    if share:
        gifts.append(f"everyone {dollars(share)}{' more' if gifts else ''}")
    paid = f", and paid {listed(map(str, orders.requests))}" if orders.requests else ""
    return f"gave {' and '.join(gifts)}{paid}"


@named_value
class Reported(Event):
    """A round begins."""

    night: int
    round: int
    banks: tuple[Sum, ...]
    # The closing banks of the last round's victims.
    estates: tuple[Sum, ...] = ()

    def narrate(self, arrange: Arrange) -> str:
        dead = f" Lost with the dead: {_sums(self.estates, arrange)}." if self.estates else ""
        return f"Round {self.round} begins. Banks: {_sums(self.banks, arrange)}.{dead}"


@named_value
class Received(Event):
    fleeting = True
    summarised = True

    player: str
    amount: int

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} received {dollars(self.amount)} last round."


@named_value
class Ordered(Event):
    """A player's standing orders have changed."""

    fleeting = True
    summarised = True

    player: str
    orders: Orders

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player}'s standing orders: {self.orders}."


@named_value
class Readied(Event):
    fleeting = True

    players: tuple[str, ...]

    def narrate(self, arrange: Arrange) -> str:
        return f"Ready for banking: {listed(arrange(self.players))}."


@named_value
class Left(Event):
    round: int
    # Of that round, from 0.
    window: int
    player: str

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} left."


@named_value
class Paid(Event):
    """One player's orders, as they were carried out."""

    round: int
    player: str
    orders: Orders
    # What each living rival got of the unallocated profit.
    share: int

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} {_spending(self.orders, self.share, arrange)}."


@named_value
class Spied(Event):
    """Spying that succeeded, and was too cheap to be secret."""

    round: int
    target: str
    payers: tuple[str, ...]

    def narrate(self, arrange: Arrange) -> str:
        return f"{listed(arrange(self.payers))} spied on {self.target}."


@named_value
class Uncovered(Event):
    """A spy's report."""

    round: int
    player: str
    target: str
    bank: int
    orders: Orders
    share: int
    # By giver.
    receipts: tuple[Sum, ...]

    def narrate(self, arrange: Arrange) -> str:
        return (
            f"{self.player}'s spy reports that {self.target} has {dollars(self.bank)}."
            f" {self.target} {_spending(self.orders, self.share, arrange)}."
            f" Received from: {_sums(self.receipts, arrange) or 'nobody'}."
        )


@named_value
class Failed(Event):
    round: int
    player: str
    service: Service
    target: str

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player}'s attempt to {errand(self.service, self.target)} failed."


@named_value
class Killed(Event):
    round: int
    target: str
    # Empty if the pool bought anonymity.
    payers: tuple[str, ...]

    def narrate(self, arrange: Arrange) -> str:
        if not self.payers:
            return f"{self.target} was killed. The syndicate names nobody."
        return f"{self.target} was killed, on the orders of {listed(arrange(self.payers))}."


@value
class Placing:
    place: int
    player: str
    bank: int
    alive: bool


@named_value
class Ended(Event):
    round: int
    # False if players left, and so ended the match before the round was paid.
    processed: bool
    placings: tuple[Placing, ...]

    @property
    def winners(self) -> list[str]:
        return [row.player for row in self.placings if row.place == 1]

    def narrate(self, arrange: Arrange) -> str:
        rows = ", ".join(
            f"{row.place}. {row.player} {dollars(row.bank)}{'' if row.alive else ' (out)'}"
            for row in self.placings
        )
        verb = "wins" if len(self.winners) == 1 else "share the win"
        return f"{listed(arrange(self.winners))} {verb}. Placings: {rows}."
