"""The list of standing orders. Always under the table's lock."""

from collections.abc import Iterable

from agents.orders import part_that_fits
from arena import codec
from tournament.models import FrozenOrders, Message, Order, Seat
from tournament.selectors.orders import coaching_now, standing_texts


def append(seat: Seat, orders: Iterable[tuple[Message, str]]) -> None:
    """Add each text as far as it fits. The rest is set aside, where the coach will see it."""
    standing, rows = list(standing_texts(seat)), []
    for message, text in orders:
        if text in standing:
            # Marked as dealt with, or the message would be taken for one that held no order.
            rows.append(Order(seat=seat, message=message, text=text, state=Order.State.DELETED))
            continue
        if part := part_that_fits(standing, text):
            standing.append(part)
            rows.append(Order(seat=seat, message=message, text=part))
        if rest := text[len(part) :].strip():
            rows.append(Order(seat=seat, message=message, text=rest, state=Order.State.NO_ROOM))
    Order.objects.bulk_create(rows)


def append_unfolded(seat: Seat) -> None:
    """Take every waiting message as it was written."""
    unfolded = seat.messages.filter(folded=False)
    append(seat, ((message, message.text) for message in unfolded.iterator()))
    unfolded.update(folded=True)


def freeze(seat: Seat) -> None:
    """At dusk, with no wait for a model."""
    append_unfolded(seat)
    coaching = codec.dump(coaching_now(seat))
    FrozenOrders.objects.create(seat=seat, night=seat.tournament.night, coaching=coaching)
