"""One player's standing orders in a round, and the judging of an action against them."""

from collections.abc import Collection

from arena.games.trust.rules import (
    ALLOCATE,
    LEAVE,
    MINIMUM,
    PROFIT,
    READY,
    RESET,
    SERVICES,
    Service,
    dollars,
)
from arena.text import listed
from arena.values import value
from arena.verbs import Action


@value
class Request:
    service: Service
    target: str
    amount: int

    def __str__(self) -> str:
        return f"{dollars(self.amount)} to {errand(self.service, self.target)}"


@value
class Sum:
    """Money with a name beside it: an allocation, a receipt or a bank."""

    player: str
    amount: int

    def __str__(self) -> str:
        return f"{self.player} {dollars(self.amount)}"


@value
class Orders:
    # At most one for each service.
    requests: tuple[Request, ...] = ()
    allocations: tuple[Sum, ...] = ()

    @property
    def cost(self) -> int:
        return sum(request.amount for request in self.requests)

    @property
    def unallocated(self) -> int:
        return PROFIT - sum(allocation.amount for allocation in self.allocations)

    def request(self, service: Service) -> Request | None:
        return next((request for request in self.requests if request.service is service), None)

    def available(self, service: Service, bank: int) -> int:
        """The most that a new request can pay, given that it replaces the old one."""
        return bank - sum(other.amount for other in self.requests if other.service is not service)

    def without(self, gone: Collection[str]) -> "Orders":
        return Orders(
            tuple(request for request in self.requests if request.target not in gone),
            tuple(allocation for allocation in self.allocations if allocation.player not in gone),
        )

    def __str__(self) -> str:
        parts = [listed(map(str, self.requests))] if self.requests else []
        if self.allocations:
            parts.append(f"profit to {listed(map(str, self.allocations))}")
        return "; ".join(parts) or "none"


def errand(service: Service, target: str) -> str:
    return f"spy on {target}" if service is Service.SPY else f"{service} {target}"


def deed(action: Action) -> str:
    verb = action["do"]
    if verb in SERVICES:
        request = Request(SERVICES[verb], action["player"], action["amount"])
        return f"Offered {request}." if request.amount else f"Cancelled its request to {verb}."
    if verb == ALLOCATE:
        return f"Asked to give {action['player']} {dollars(action['amount'])} of its profit."
    return {RESET: "Cleared its allocations.", READY: "Was ready.", LEAVE: "Left the game."}[verb]


def judge(orders: Orders, action: Action, *, player: str, bank: int, truce: bool) -> Orders | str:
    """The player's orders after one action, or the sentence that refuses it.

    The action belongs to this stage, and any player that it names is alive. `truce` says whether
    one holds in this round. `ready` and `leave` change no orders.
    """
    verb = action["do"]
    if verb in SERVICES:
        request = Request(SERVICES[verb], action["player"], action["amount"])
        return _request(orders, request, player, bank, truce)
    if verb == ALLOCATE:
        return _allocate(orders, Sum(action["player"], action["amount"]), player)
    return Orders(orders.requests) if verb == RESET else orders


def _request(orders: Orders, new: Request, player: str, bank: int, truce: bool) -> Orders | str:
    if new.target == player and new.service is not Service.PROTECT:
        return "Not yourself."
    if truce and new.service is Service.KILL:
        return "Truce this round."
    if 0 < new.amount < MINIMUM[new.service]:
        return f"Minimum is {dollars(MINIMUM[new.service])}."
    if new.amount > (available := orders.available(new.service, bank)):
        return f"Only {dollars(available)} available."
    others = tuple(request for request in orders.requests if request.service is not new.service)
    return Orders((*others, new) if new.amount else others, orders.allocations)


def _allocate(orders: Orders, new: Sum, player: str) -> Orders | str:
    if new.player == player:
        return "Not yourself."
    rest = Orders(orders.requests, tuple(a for a in orders.allocations if a.player != new.player))
    if new.amount > rest.unallocated:
        return f"Only {dollars(rest.unallocated)} available."
    return Orders(rest.requests, (*rest.allocations, new)) if new.amount else rest
