"""A seat's list of standing orders: what is on it, and how new ones are added."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass

from django.db.models import Max, QuerySet
from django.utils.functional import cached_property

from agents import orders as limits
from agents.sentences import gist, only_asks, split
from tournament.coaching.models import Message, Order
from tournament.tables.locking import LockedSeat
from tournament.tables.models import Seat

SET_ASIDE = (Order.State.NO_ROOM, Order.State.WITHDRAWN)


@dataclass(frozen=True)
class OrderList:
    seat: Seat
    standing: Sequence[Order]
    # As dusk would freeze them now. One that comes from an unread message is not saved yet.
    at_dusk: Sequence[Order]
    set_aside: QuerySet[Order]
    unread: int
    most: int = limits.MOST_ORDERS

    @property
    def percent_full(self) -> int:
        return limits.used(order.text for order in self.at_dusk) * 100 // limits.ORDERS_BYTES


def standing_orders(seat: Seat) -> list[Order]:
    return list(seat.orders.filter(state=Order.State.STANDING))


def standing_texts(seat: Seat) -> tuple[str, ...]:
    return tuple(order.text for order in standing_orders(seat))


def set_aside_orders(seat: Seat) -> QuerySet[Order]:
    return seat.orders.filter(state__in=SET_ASIDE).order_by("-rank")


def order_list(seat: Seat) -> OrderList:
    standing, unread = standing_orders(seat), list(seat.messages.filter(folded=False))
    at_dusk, _ = list_with(seat, standing, as_written(unread))
    return OrderList(seat, standing, at_dusk, set_aside_orders(seat), len(unread))


def as_written(messages: Iterable[Message]) -> list[tuple[Message, str]]:
    """The orders in messages that no model has read."""
    return [(message, message.text) for message in messages if not only_asks(message.text)]


def list_with(
    seat: Seat,
    standing: Sequence[Order],
    taken: Sequence[tuple[Message, str]],
    deleted_orders: Iterable[Order] | None = None,
) -> tuple[list[Order], list[Order]]:
    """The list once these texts from these messages are on it, and what doesn't fit. Saves nothing.

    However late a message is read, it counts as of when it was sent.
    """
    listed, left_over = [copy(order) for order in standing], []
    deleted = DeletedOrders(seat, deleted_orders)
    for message, said in taken:
        if not (text := deleted.taken_out_of(said, message)):
            continue
        # Said again, it moves down the list, where it beats whatever was said in between.
        if order := next((one for one in listed if gist(one.text) == gist(text)), None):
            if order.changed_after >= message.pk:
                continue
            listed.remove(order)
            order.message = message
        else:
            part = limits.part_that_fits([one.text for one in listed], text)
            if rest := text[len(part) :].strip():
                no_room = Order.State.NO_ROOM
                left_over.append(Order(seat=seat, message=message, text=rest, state=no_room))
            if not part:
                continue
            order = Order(seat=seat, message=message, text=part)
        changed_since = (n for n, one in enumerate(listed) if one.changed_after >= message.pk)
        listed.insert(next(changed_since, len(listed)), order)
    return listed, left_over


class DeletedOrders:
    """A seat's deleted orders and old wordings, which no earlier message may bring back."""

    def __init__(self, seat: Seat, orders: Iterable[Order] | None = None) -> None:
        """It reads the orders when they are first needed, unless it is given them."""
        self._seat, self._orders = seat, orders

    def taken_out_of(self, text: str, message: Message) -> str:
        """The text, which is part of the message, without the orders deleted since it was sent."""
        runs = [run for order, run in self._runs if order.changed_after >= message.pk]
        if not runs or not (struck := _struck(message.text, runs)):
            return text
        rest = "".join(one for one in split(text) if gist(one) not in struck).strip()
        return "" if only_asks(rest) else rest

    def forbid_keeping(self, message: Message) -> bool:
        """Whether keeping the message as written would undo a deletion or an edit."""
        runs = [
            run
            for order, run in self._runs
            if max(order.changed_after, order.message_id or 0) >= message.pk
        ]
        return bool(_struck(message.text, runs)) or any(
            order.state == Order.State.DELETED or gist(order.text) not in gist(message.text)
            for order in message.orders.all()
        )

    @cached_property
    def _runs(self) -> list[tuple[Order, list[str]]]:
        if self._orders is None:
            self._orders = self._seat.orders.filter(state=Order.State.DELETED)
        return [(order, _gists(order.text)) for order in self._orders]


def append(seat: LockedSeat, taken: Sequence[tuple[Message, str]]) -> None:
    """Add each text as far as it fits. The rest is set aside, where the coach will see it."""
    if taken:
        listed, left_over = list_with(seat, standing_orders(seat), taken)
        store(ranked([*listed, *left_over], next_rank(seat)))


def next_rank(seat: Seat) -> int:
    return int(seat.orders.aggregate(last=Max("rank", default=0))["last"]) + 1


def ranked(orders: list[Order], first: int) -> list[Order]:
    for rank, order in enumerate(orders, start=first):
        order.rank = rank
    return orders


def store(orders: Sequence[Order]) -> None:
    Order.objects.bulk_update([order for order in orders if order.pk], ["message", "rank"])
    Order.objects.bulk_create(order for order in orders if not order.pk)


def _gists(text: str) -> list[str]:
    return list(filter(None, map(gist, split(text))))


def _struck(text: str, runs: Sequence[list[str]]) -> set[str]:
    """The text's sentences that spell out a whole deleted order, at once or after others go."""
    left, struck = _gists(text), set[str]()
    while run := next((run for run in runs if _holds(left, run)), None):
        struck.update(run)
        left = [one for one in left if one not in struck]
    return struck


def _holds(gists: list[str], run: list[str]) -> bool:
    return bool(run) and any(
        one == run[0] and gists[start : start + len(run)] == run for start, one in enumerate(gists)
    )
