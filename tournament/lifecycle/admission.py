"""Giving an entrant a seat (at once, held for payment, or from the waiting list), or taking it."""

from datetime import timedelta
from typing import Final

from django.db.models import QuerySet
from django.utils import timezone

from tournament.common.errors import Refusal
from tournament.jobs import leases, queue
from tournament.lifecycle import series
from tournament.money import ledger, refunds
from tournament.money.models import Payment, Reconciliation
from tournament.notices.models import Mail
from tournament.payments.methods import methods, processor_named
from tournament.spending import caps
from tournament.tables.locking import LockedTable, log_act
from tournament.tables.models import Seat, Tournament
from tournament.tables.organizers import why_no_more_cash
from tournament.tables.overview import taken_seats

# How long a webhook may be missing before the processor is asked.
BETWEEN_ASKINGS: Final = timedelta(minutes=1)
# A hold ends only once the site is known to have been up at its end.
FOR_THE_PULSE: Final = timedelta(seconds=2)


def admit(table: LockedTable, seat: Seat) -> None:
    """The caller then advances the table, which this seat may have filled."""
    if why := why_no_more_cash(table):
        raise Refusal(why)
    if not (table.is_real_money and table.price_cents):
        take_seat(table, seat)
    elif table.payment_method in methods():
        hold(table, seat, Payment(seat=seat, cents=table.price_cents))
    else:
        raise Refusal("This table's way to pay has been taken off the site. Tell its organizer.")


def take_seat(table: LockedTable, seat: Seat) -> None:
    """Once the money is in the coach's wallet."""
    seat.waits_for_start = table.is_cup or not caps.covers_one_more_leaver(table, seat)
    seat.state = Seat.State.SEATED
    seat.save()
    ledger.pay_fees(table, seat)
    series.open_if_full(table)


def hold(table: LockedTable, seat: Seat, payment: Payment) -> None:
    """If the hold has an end, the seat's reconciliation frees it then."""
    seat.state = Seat.State.HELD
    seat.save()
    now, processor = timezone.now(), processor_named(table.payment_method)
    if length := processor.hold if processor else table.pay_within:
        payment.hold_ends_at, payment.expired = now + length, False
        leases.drop(Reconciliation.objects.filter(seat=seat))
        wait = BETWEEN_ASKINGS if processor else length + FOR_THE_PULSE
        queue.start(Reconciliation(seat=seat), at=now + wait)
    payment.save()


def remove(table: LockedTable, seat: Seat) -> None:
    """With a refund. The caller then advances the table, which may give the seat to another."""
    refunds.unseat(table, seat, Seat.State.REMOVED)
    queue.start(Mail(seat=seat, occasion=Mail.Occasion.REMOVED))
    log_act(table, "Removed an entrant.")


def waiting_list(table: Tournament) -> QuerySet[Seat]:
    """First come first."""
    return Seat.in_any_state.filter(tournament=table, state=Seat.State.WAITING)


def fill_from_waiting_list(table: LockedTable) -> None:
    for seat in waiting_list(table):
        if taken_seats(table).count() >= table.coach_seats:
            return
        seat.tournament = table
        try:
            admit(table, seat)
        except Refusal:
            # They have spent the play money meanwhile, or the table can no longer be paid.
            _miss(seat)
        else:
            queue.start(Mail(seat=seat, occasion=Mail.Occasion.PROMOTED))


def close_waiting_list(table: LockedTable) -> None:
    for seat in waiting_list(table):
        _miss(seat)


def _miss(seat: Seat) -> None:
    seat.state = Seat.State.MISSED
    seat.save(update_fields=["state"])
    queue.start(Mail(seat=seat, occasion=Mail.Occasion.MISSED))
