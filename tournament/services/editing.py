"""A coach's own changes to the standing orders and the plan."""

from django.shortcuts import get_object_or_404

from agents.orders import LONGEST_PLAN, MOST_ORDERS, MOST_PLAN_LINES, fits
from arena.text import harmless, one_line
from tournament.access import access_order
from tournament.errors import Refusal
from tournament.models import Order, Seat, User
from tournament.selectors.orders import SET_ASIDE, standing_orders
from tournament.services import orders, plans
from tournament.services.coaching import LONGEST_MESSAGE
from tournament.services.daylight import by_day


def edit_order(coach: User, table_id: int, order_id: int, text: str) -> None:
    """As the latest word, it goes to the end of the list, even if it had been set aside."""
    text = harmless(text)
    if not 0 < len(text) <= LONGEST_MESSAGE:
        raise Refusal(f"An order has 1 to {LONGEST_MESSAGE:,} characters.", field="text")
    with by_day(coach, table_id) as seat:
        _put_on_the_list(seat, access_order(seat, order_id), text)


def restore_order(coach: User, table_id: int, order_id: int) -> None:
    with by_day(coach, table_id) as seat:
        order = access_order(seat, order_id)
        _put_on_the_list(seat, order, order.text)


def pin_order(coach: User, table_id: int, order_id: int, *, pinned: bool) -> None:
    """Pinning one that the agent has just withdrawn brings it back, as the coach meant."""
    with by_day(coach, table_id) as seat:
        order = access_order(seat, order_id)
        order.pinned = pinned
        if pinned:
            _put_on_the_list(seat, order, order.text)
        else:
            order.save()


def delete_order(coach: User, table_id: int, order_id: int) -> None:
    with by_day(coach, table_id) as seat:
        doomed = seat.orders.filter(pk=order_id)
        if order := doomed.filter(state=Order.State.STANDING).first():
            plans.set_aside_echoes(seat, order)
        doomed.update(state=Order.State.DELETED)


def clear_set_aside(coach: User, table_id: int) -> None:
    with by_day(coach, table_id) as seat:
        seat.orders.filter(state__in=SET_ASIDE).update(state=Order.State.DELETED)


def keep_as_written(coach: User, table_id: int, message_id: int) -> None:
    """Make the whole message an order, in place of whatever the agent took from it."""
    with by_day(coach, table_id) as seat:
        message = get_object_or_404(seat.messages, pk=message_id)
        for order in message.orders.filter(pinned=False, state=Order.State.STANDING):
            # The coach had reworded it.
            if one_line(order.text) not in one_line(message.text):
                plans.set_aside_echoes(seat, order)
        message.orders.filter(pinned=False).update(state=Order.State.DELETED)
        _require_room([o for o in standing_orders(seat) if o.text != message.text], message.text)
        orders.append(seat, [(message, message.text)])
        message.folded = True
        message.save()


def write_plan(coach: User, table_id: int, text: str, night: int | None = None) -> None:
    """`night` is the one that the coach meant: an old page must not change a later plan."""
    text = harmless(text)
    if not 0 < len(text) <= LONGEST_PLAN:
        raise Refusal(
            f"A plan has 1 to {LONGEST_PLAN} characters; this one has {len(text):,}.", field="text"
        )
    if text.count("\n") >= MOST_PLAN_LINES:
        raise Refusal(f"A plan has at most {MOST_PLAN_LINES} lines.", field="text")
    with by_day(coach, table_id) as seat:
        _require_plan_for(seat, night)
        plans.rewrite(seat, text)


def delete_plan(coach: User, table_id: int) -> None:
    with by_day(coach, table_id) as seat:
        _require_plan_for(seat, None)
        plans.rewrite(seat, "")


def clear_plan_set_aside(coach: User, table_id: int) -> None:
    with by_day(coach, table_id) as seat:
        seat.plans.filter(night=seat.tournament.coming_night).update(set_aside=[])


def _require_plan_for(seat: Seat, night: int | None) -> None:
    if seat.temperament:
        raise Refusal(f"{seat.name} is a bot and can't read. Change its temperament instead.")
    if night not in (None, coming := seat.tournament.coming_night):
        raise Refusal(f"That was for night {night}. The plan is now for night {coming}.")


def _put_on_the_list(seat: Seat, order: Order, text: str) -> None:
    _require_room([other for other in standing_orders(seat) if other != order], text)
    if order.state == Order.State.STANDING and order.text != text:
        plans.set_aside_echoes(seat, order)
    if (order.text, order.state) != (text, Order.State.STANDING):
        order.rank = orders.next_rank(seat)
    order.text, order.state = text, Order.State.STANDING
    order.save()


def _require_room(others: list[Order], text: str) -> None:
    if len(others) >= MOST_ORDERS:
        raise Refusal(f"The list holds {MOST_ORDERS} orders. Delete one to make room.")
    if not fits([order.text for order in others], text):
        raise Refusal("That is too long for the room left. Shorten it, or another order.")
