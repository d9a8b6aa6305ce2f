"""The list of standing orders. Always under the table's lock."""

from collections.abc import Sequence

from django.db.models import Max

from arena import codec
from tournament.models import FrozenOrders, Message, Order, Seat
from tournament.selectors.orders import as_written, coaching_now, list_with, standing_orders
from tournament.services import sealing


def append(seat: Seat, taken: Sequence[tuple[Message, str]]) -> None:
    """Add each text as far as it fits. The rest is set aside, where the coach will see it."""
    if not taken:
        return
    listed, left_over = list_with(seat, standing_orders(seat), taken)
    rows = [*listed, *left_over]
    for rank, order in enumerate(rows, start=next_rank(seat)):
        order.rank = rank
    Order.objects.bulk_update([order for order in rows if order.pk], ["message", "rank"])
    Order.objects.bulk_create(order for order in rows if not order.pk)


def next_rank(seat: Seat) -> int:
    return int(seat.orders.aggregate(last=Max("rank", default=0))["last"]) + 1


def freeze(seat: Seat) -> None:
    """At dusk, with no wait for a model: what is unread is taken as it was written."""
    if unread := seat.messages.filter(folded=False):
        append(seat, as_written(unread))
        unread.update(folded=True)
    coaching = coaching_now(seat)
    FrozenOrders.objects.create(
        seat=seat,
        night=seat.tournament.night,
        coaching=codec.dump(coaching),
        notes=seat.notes,
        sealed=sealing.sealed_orders(seat, coaching),
    )
