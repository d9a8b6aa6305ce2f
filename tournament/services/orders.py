"""The list of standing orders. Always under the table's lock."""

from collections.abc import Iterable
from itertools import count

from django.db.models import Max

from agents.orders import part_that_fits
from agents.sentences import only_asks
from arena import codec
from tournament.models import FrozenOrders, Message, Order, Seat
from tournament.selectors.orders import coaching_now, standing_orders
from tournament.services import sealing


def append(seat: Seat, orders: Iterable[tuple[Message, str]]) -> None:
    """Add each text as far as it fits. The rest is set aside, where the coach will see it."""
    standing, rows, ranks = standing_orders(seat), [], count(next_rank(seat))
    for message, text in orders:
        # Said again, it goes to the end, where it beats whatever was said in between.
        if again := next((order for order in standing if order.text == text), None):
            again.message, again.rank = message, next(ranks)
            if again.pk:
                again.save()
            continue
        if part := part_that_fits([order.text for order in standing], text):
            standing.append(Order(seat=seat, message=message, text=part, rank=next(ranks)))
            rows.append(standing[-1])
        if rest := text[len(part) :].strip():
            no_room = Order.State.NO_ROOM
            rows.append(
                Order(seat=seat, message=message, text=rest, rank=next(ranks), state=no_room)
            )
    Order.objects.bulk_create(rows)


def next_rank(seat: Seat) -> int:
    return int(seat.orders.aggregate(last=Max("rank", default=0))["last"]) + 1


def append_unfolded(seat: Seat) -> None:
    """Take every waiting message but a question as it was written."""
    if (unfolded := seat.messages.filter(folded=False)).exists():
        telling = (message for message in unfolded.iterator() if not only_asks(message.text))
        append(seat, ((message, message.text) for message in telling))
        unfolded.update(folded=True)


def freeze(seat: Seat) -> None:
    """At dusk, with no wait for a model."""
    append_unfolded(seat)
    coaching = coaching_now(seat)
    FrozenOrders.objects.create(
        seat=seat,
        night=seat.tournament.night,
        coaching=codec.dump(coaching),
        sealed=sealing.sealed_orders(seat, coaching),
    )
