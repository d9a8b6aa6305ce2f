"""What a coach has told their agent."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from agents import orders as limits
from agents.contract import Coaching
from agents.sentences import only_asks
from arena import codec
from arena.red_lines import RedLine
from tournament import compiled
from tournament.models import FrozenOrders, Order, Phase, Seat
from tournament.selectors.matches import standings_of, view_of
from tournament.selectors.plans import plan_of

SET_ASIDE = (Order.State.NO_ROOM, Order.State.WITHDRAWN)
_FROZEN = FrozenOrders.objects.values_list("coaching", flat=True)


@dataclass(frozen=True)
class OrderList:
    seat: Seat
    standing: Sequence[Order]
    set_aside: QuerySet[Order]
    unread: int
    most: int = limits.MOST_ORDERS

    @property
    def percent_full(self) -> int:
        return limits.used(order.text for order in self.standing) * 100 // limits.ORDERS_BYTES


def standing_orders(seat: Seat) -> list[Order]:
    return list(seat.orders.filter(state=Order.State.STANDING))


def standing_texts(seat: Seat) -> tuple[str, ...]:
    return tuple(order.text for order in standing_orders(seat))


def set_aside_orders(seat: Seat) -> QuerySet[Order]:
    return seat.orders.filter(state__in=SET_ASIDE).order_by("-rank")


def order_list(seat: Seat) -> OrderList:
    unread = seat.messages.filter(folded=False).count()
    return OrderList(seat, standing_orders(seat), set_aside_orders(seat), unread)


def coaching_now(seat: Seat, draft: str = "") -> Coaching:
    """What the agent would take with it if dusk fell now."""
    texts = list(standing_texts(seat))
    unread = seat.messages.filter(folded=False).values_list("text", flat=True)
    for text in filter(None, (*unread, draft)):
        if only_asks(text):
            continue
        if text in texts:
            texts.remove(text)
        if part := limits.part_that_fits(texts, text):
            texts.append(part)
    return Coaching(tuple(texts), red_lines=red_lines_of(seat), plan=plan_of(seat).text)


def frozen_coaching(seat: Seat, night: int) -> Coaching:
    frozen = compiled.select(_FROZEN, seat=seat.pk, night=night) if seat.coach_id else None
    return codec.load(Coaching, frozen[0]) if frozen else Coaching()


def red_lines_of(seat: Seat) -> tuple[RedLine, ...]:
    return tuple(codec.load(RedLine, line) for line in seat.red_lines)


def rivals_of(seat: Seat) -> list[str]:
    """Those still in play. None before the start, when names are secret."""
    rows = standings_of(seat.tournament)
    return sorted(row.player for row in rows if not row.out and row.player != seat.name)


def red_line_warnings(seat: Seat) -> list[str]:
    if seat.tournament.phase != Phase.DAY or seat.out or not seat.red_lines:
        return []
    return seat.tournament.game.warnings(view_of(seat), red_lines_of(seat))
