"""Coaching is open only by day. Every way of reaching an agent passes `by_day`."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.shortcuts import get_object_or_404
from django.utils import timezone

from tournament.accounts.models import User
from tournament.coaching.models import Order, Rehearsal
from tournament.common.errors import Refusal
from tournament.outages import downtime
from tournament.tables.access import access_own_seat
from tournament.tables.locking import LockedSeat, locked_seat, locked_table
from tournament.tables.models import Phase, Seat, Tournament


def why_closed(seat: Seat) -> str | None:
    """Why the coach can't reach their agent now; None if they can."""
    table = seat.tournament
    if table.is_over:
        return "This tournament is over, so there is nothing left to coach."
    if seat.disqualified:
        return f"{seat.name} has been disqualified, so there is nothing left to coach."
    if table.is_cup:
        return "In a cup, you coach at your heat."
    if seat.out:
        return f"{seat.name} is out of the tournament, so there is nothing left to coach."
    if table.phase == Phase.NIGHT or (table.phase == Phase.DAY and _is_dusk(table)):
        return f"It is night, and {seat.name} is on its own. Coaching opens again at dawn."
    return None


@contextmanager
def by_day(coach: User, table_id: int) -> Iterator[LockedSeat]:
    """The coach's seat under the table's lock, so that nothing can slip in after dusk."""
    seat_id = access_own_seat(coach, table_id).pk
    with locked_table(table_id) as table:
        seat = locked_seat(table, table.seats.get(pk=seat_id))
        if reason := why_closed(seat):
            raise Refusal(reason)
        yield seat
        seat.revision += 1
        seat.save(update_fields=["revision"])


def refuse_a_bot(seat: Seat) -> None:
    """For whatever coaches in words."""
    if seat.temperament:
        raise Refusal(f"{seat.name} is a bot and can't read. Change its temperament instead.")


def refuse_a_program(seat: Seat) -> None:
    """For whatever calls the agent. The site never calls a program."""
    if seat.is_program:
        raise Refusal(f"Your own program plays {seat.name}, and the site can't call it.")


def access_order(own_seat: Seat, order_id: int) -> Order:
    return get_object_or_404(own_seat.orders.exclude(state=Order.State.DELETED), pk=order_id)


def access_rehearsal(own_seat: Seat, rehearsal_id: int) -> Rehearsal:
    return get_object_or_404(own_seat.rehearsals, pk=rehearsal_id)


def _is_dusk(table: Tournament) -> bool:
    """Dusk is the deadline itself, not the tick that follows it, unless downtime will move it."""
    if table.paused_at or table.deadline is None or timezone.now() < table.deadline:
        return False
    return not downtime.down_for() or downtime.has_passed(table.deadline)
