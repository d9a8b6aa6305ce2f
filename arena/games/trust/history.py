"""The match round by round, as far as one reader's events tell it."""

from collections.abc import Iterable
from functools import cached_property

from arena.games.trust.events import (
    Ended,
    Failed,
    Killed,
    Left,
    Ordered,
    Paid,
    Reported,
    Spied,
    Uncovered,
)
from arena.games.trust.orders import Orders
from arena.games.trust.rules import PROFIT
from arena.games.trust.syndicate import gifts_of, share_of
from arena.history import Round, among, every, latest


class PlayedRound(Round[Reported]):
    opens_with = Reported

    @property
    def night(self) -> int:
        return self.opening.night

    @property
    def round(self) -> int:
        return self.opening.round

    @property
    def is_over(self) -> bool:
        return bool(self.closing or self.ended)

    @cached_property
    def before(self) -> dict[str, int]:
        """The banks as it opened."""
        return {bank.player: bank.amount for bank in self.opening.banks}

    @cached_property
    def after(self) -> dict[str, int]:
        """Empty until the round is processed. Its victims are here, and its leavers are not."""
        if self.closing:
            return {one.player: one.amount for one in (*self.closing.banks, *self.closing.estates)}
        if self.ended and self.ended.processed:
            banks = {row.player: row.bank for row in self.ended.placings}
            return {name: banks[name] for name in self.players}
        return {}

    @cached_property
    def orders(self) -> dict[str, Orders]:
        """Those that the reader knows of."""
        orders = {}
        for event in self.events:
            if isinstance(event, Ordered | Paid):
                orders[event.player] = event.orders
            elif isinstance(event, Uncovered):
                orders[event.target] = event.orders
            elif isinstance(event, Left):
                orders.pop(event.player, None)
        return orders

    left = every(Left)
    killed = every(Killed)
    spied = every(Spied)
    spy_reports = every(Uncovered)
    failed = every(Failed)
    ended = latest(Ended)

    @property
    def players(self) -> list[str]:
        """Those who haven't left."""
        leavers = {left.player for left in self.left}
        return [name for name in self.before if name not in leavers]

    @property
    def victims(self) -> list[str]:
        return [killed.target for killed in self.killed]

    @property
    def changes(self) -> dict[str, int]:
        return {name: bank - self.before[name] for name, bank in self.after.items()}

    @property
    def takings(self) -> int:
        """What the syndicate charged or kept. Anyone can work it out from the banks."""
        return PROFIT * len(self.after) - sum(self.changes.values())

    @property
    def even_receipts(self) -> int:
        """What each player would receive if nobody allocated anything."""
        players = len(self.players)
        return share_of(Orders(), players) * (players - 1)

    @cached_property
    def gifts(self) -> dict[tuple[str, str], int]:
        """The profit that the reader knows to have been paid, by giver and receiver."""
        gifts = {
            (receipt.player, report.target): receipt.amount
            for report in self.spy_reports
            for receipt in report.receipts
        }
        if self.after:
            for giver, orders in self.orders.items():
                for gift in gifts_of(giver, orders, self.players):
                    gifts[giver, gift.player] = gift.amount
        return gifts

    def orders_of(self, player: str) -> Orders:
        return self.orders.get(player, Orders())

    def received(self, player: str) -> int:
        """For a player in a processed round, whose orders the reader knows."""
        return self.after[player] - self.before[player] + self.orders[player].cost


def named_killers(rounds: Iterable[PlayedRound]) -> set[str]:
    """Those whom the syndicate has named."""
    return {name for killed in among(rounds, Killed) for name in killed.payers}
