"""Template tags and filters for a coach's corner."""

from collections import Counter

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from agents.bots import BOTS
from agents.orders import fits
from agents.sentences import worded
from arena.text import counted, one_line
from tournament.coaching.models import Message, Order
from tournament.coaching.orders import DeletedOrders, OrderList
from tournament.coaching.red_lines import offer_for
from tournament.coaching.versions import version_of
from tournament.tables.models import Seat

register = template.Library()


@register.simple_tag
def seat_version_field(seat: Seat, subject: str, shown: object = None) -> SafeString:
    """A hidden field, by which a coach's form from an out-of-date page is refused."""
    version = version_of(seat, subject, shown)
    return format_html('<input type="hidden" name="version" value="{}">', version)


register.filter("offer", lambda message, seat: offer_for(seat, message))
register.filter("bots", lambda game: BOTS[game.name])


@register.filter
def orders_taken(message: Message) -> str:
    states = Counter(order.state for order in message.orders.all())
    standing = states[Order.State.STANDING]
    told = [
        standing and counted(standing, "standing order"),
        states[Order.State.NO_ROOM] and f"{states[Order.State.NO_ROOM]} didn't fit",
        states[Order.State.WITHDRAWN] and f"{states[Order.State.WITHDRAWN]} since replaced",
    ]
    taken = ", ".join(part for part in told if part)
    if not taken:
        return "No standing order"
    ordered = one_line(" ".join(order.text for order in message.orders.all()))
    is_whole = all(sentence in ordered for sentence in worded(message.text))
    return taken if is_whole else f"{taken}, from part of it"


@register.filter
def can_be_kept(message: Message, deleted: DeletedOrders) -> bool:
    orders = message.orders.all()
    stands = any((o.state, o.text) == (Order.State.STANDING, message.text) for o in orders)
    return not (stands or deleted.forbid_keeping(message))


@register.filter
def has_room_for(orders: OrderList, words: Order | Message) -> bool:
    """A message that is kept as written takes the place of its own orders, unless pinned."""
    is_message = isinstance(words, Message)
    others = [
        order.text
        for order in orders.standing
        if not (is_message and order.message_id == words.pk and not order.pinned)
    ]
    return fits(others, words.text)
