"""A coach's own changes to their standing orders."""

from django.shortcuts import get_object_or_404

from agents.orders import MOST_ORDERS, fits
from agents.sentences import gist
from arena.text import harmless
from tournament.accounts.models import User
from tournament.coaching import orders, plans
from tournament.coaching.access import access_order, by_day, refuse_a_bot
from tournament.coaching.chat import LONGEST_MESSAGE
from tournament.coaching.models import Order, latest_message_id
from tournament.common.errors import Refusal
from tournament.tables.locking import LockedSeat


def read_order(text: str) -> str:
    text = harmless(text)
    if not 0 < len(text) <= LONGEST_MESSAGE:
        raise Refusal(f"An order has 1 to {LONGEST_MESSAGE:,} characters.", field="text")
    return text


def write_order(coach: User, table_id: int, text: str) -> Order:
    """It goes to the end of the list as it is, and no model is asked."""
    text = read_order(text)
    with by_day(coach, table_id) as seat:
        refuse_a_bot(seat)
        order = Order(seat=seat, text=text, state=Order.State.NO_ROOM)
        _put_on_the_list(seat, order, text)
        return order


def edit_order(coach: User, table_id: int, order_id: int, text: str) -> None:
    """An edited order goes to the end of the list, even if it had been set aside."""
    text = read_order(text)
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
            _take_off_the_list(seat, order)
            _delete_twins(seat, order)
        else:
            doomed.update(state=Order.State.DELETED)


def delete_unread(coach: User, table_id: int, message_id: int) -> None:
    """Let no order come of a message that the agent has yet to read. It stays in the chat."""
    with by_day(coach, table_id) as seat:
        message = get_object_or_404(seat.messages, pk=message_id)
        if message.folded:
            raise Refusal(f"{seat.name} has read that message by now. Delete what it took from it.")
        if text := orders.DeletedOrders(seat).taken_out_of(message.text, message):
            _take_off_the_list(seat, Order(seat=seat, message=message, text=text, rank=0))
        message.folded = True
        message.save()


def clear_set_aside(coach: User, table_id: int) -> None:
    with by_day(coach, table_id) as seat:
        seat.orders.filter(state__in=orders.SET_ASIDE).update(state=Order.State.DELETED)


def keep_as_written(coach: User, table_id: int, message_id: int) -> None:
    """Make the whole message an order, in place of whatever the agent took from it."""
    with by_day(coach, table_id) as seat:
        message = get_object_or_404(seat.messages, pk=message_id)
        if message.orders.filter(state=Order.State.STANDING, text=message.text).exists():
            return
        if orders.DeletedOrders(seat).forbid_keeping(message):
            raise Refusal(
                "You have since edited or deleted an order in that message, and keeping it would"
                " undo that. Send the words that you want as a new message."
            )
        message.orders.filter(pinned=False).update(state=Order.State.DELETED)
        whole = Order(seat=seat, message=message, text=message.text, state=Order.State.NO_ROOM)
        _put_on_the_list(seat, whole, whole.text)
        message.folded = True
        message.save()


def _put_on_the_list(seat: LockedSeat, order: Order, text: str) -> None:
    if (order.text, order.state) != (text, Order.State.STANDING):
        if order.state == Order.State.STANDING:
            old = Order(seat=seat, message=order.message, text=order.text, rank=order.rank)
            old.changed_after = order.changed_after
            _take_off_the_list(seat, old)
        order.text, order.state = text, Order.State.STANDING
        order.rank, order.changed_after = orders.next_rank(seat), latest_message_id(seat)
        order.pinned |= any(twin.pinned for twin in _delete_twins(seat, order))
        _require_room([other for other in orders.standing_orders(seat) if other != order], text)
    order.save()


def _take_off_the_list(seat: LockedSeat, order: Order) -> None:
    """The order's row is kept, so that a message that is read late can't bring it back."""
    plans.set_aside_echoes(seat, order)
    order.state, order.changed_after = Order.State.DELETED, latest_message_id(seat)
    order.save()


def _delete_twins(seat: LockedSeat, order: Order) -> list[Order]:
    """Delete other copies of the order, so that deleting it later takes it off the list."""
    others = (other for other in orders.standing_orders(seat) if other != order)
    twins = [other for other in others if gist(other.text) == gist(order.text)]
    seat.orders.filter(pk__in=[twin.pk for twin in twins]).update(state=Order.State.DELETED)
    return twins


def _require_room(others: list[Order], text: str) -> None:
    if len(others) >= MOST_ORDERS:
        raise Refusal(f"The list holds {MOST_ORDERS} orders. Delete one to make room.")
    if not fits([order.text for order in others], text):
        raise Refusal("That is too long for the room left. Shorten it, or another order.")
