"""Filters that every template has."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from agents.llm.provider import HOW_TO_ADD_A_MODEL
from arena.events import Event
from arena.names import alphabetical
from arena.text import counted, listed
from tournament.durations import spelled
from tournament.models import Message, Order
from tournament.money import dollars, fine_dollars

register = template.Library()
register.filter(dollars)
register.filter(fine_dollars)
register.filter(spelled)
register.filter(listed)


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "\N{MINUS SIGN}") if number else "0"


@register.filter
def figure(number: int) -> str:
    return f"{number:,}".replace("-", "\N{MINUS SIGN}")


@register.filter
def of_kind(events: Iterable[Event], kinds: str) -> list[Event]:
    wanted = kinds.split()
    return [event for event in events if event.kind in wanted]


@register.filter
def narrated(event: Event) -> str:
    return event.narrate(lambda names: list(alphabetical(names)))


@register.filter
def orders_taken(message: Message) -> str:
    states = Counter(order.state for order in message.orders.all())
    standing = states[Order.State.STANDING]
    told = [
        standing and counted(standing, "standing order"),
        states[Order.State.NO_ROOM] and f"{states[Order.State.NO_ROOM]} didn't fit",
        states[Order.State.WITHDRAWN] and f"{states[Order.State.WITHDRAWN]} since replaced",
    ]
    return ", ".join(part for part in told if part) or "No standing order"


@register.filter
def stands_as_written(message: Message) -> bool:
    orders = message.orders.all()
    return any((o.state, o.text) == (Order.State.STANDING, message.text) for o in orders)


@register.filter
def moment(when: datetime) -> SafeString:
    """In UTC, until the page's script puts it in the reader's own time."""
    return format_html(
        '<time datetime="{}">{}</time>', when.isoformat(), f"{when:%a %d %b, %H:%M} UTC"
    )


@register.filter
def countdown(until: datetime) -> SafeString:
    """Counted from the server's clock, since the reader's may be wrong."""
    left = max(round((until - timezone.now()).total_seconds()), 0)
    hours, rest = divmod(left, 3_600)
    clock = f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"
    return format_html('<span class="countdown" role="timer" data-left="{}">{}</span>', left, clock)


@register.simple_tag
def how_to_add_a_model() -> str:
    return HOW_TO_ADD_A_MODEL
