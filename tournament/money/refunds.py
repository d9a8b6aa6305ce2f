"""Refunds: for a seat that is given up or lapses, and for a table that is cancelled."""

import logging

from django.utils import timezone

from tournament.jobs import leases, queue
from tournament.money import ledger, payouts
from tournament.money.models import Payment, Payout, Reconciliation
from tournament.notices.models import Mail
from tournament.payments import News, Outcome
from tournament.tables.locking import LockedTable
from tournament.tables.models import Seat

logger = logging.getLogger(__name__)


def unseat(table: LockedTable, seat: Seat, state: Seat.State) -> None:
    """Before the start: free the seat, and give back whatever was paid for it."""
    if seat.state == Seat.State.SEATED:
        _refund_seat(table, seat)
    elif seat.state == Seat.State.WAITING:
        state = Seat.State.MISSED
    else:
        # Its checkout must be closed, or the coach could still pay for it.
        _hurry_reconciliation(seat)
    seat.state = state
    seat.save(update_fields=["state"])
    leases.drop_coaching(seat=seat)


def lapse(table: LockedTable, seat: Seat, why: Payment.Lapse) -> None:
    """Free a seat that was held."""
    Payment.objects.filter(seat=seat).update(lapse=why)
    unseat(table, seat, Seat.State.LAPSED)


def lapse_holds(table: LockedTable, why: Payment.Lapse) -> None:
    for seat in Seat.in_any_state.filter(tournament=table, state=Seat.State.HELD):
        lapse(table, seat, why)
        queue.start(Mail(seat=seat, occasion=Mail.Occasion.LAPSED))


def refund_everyone(table: LockedTable) -> None:
    if table.cup_id:
        # A heat holds no money, and its coaches hear from its cup.
        return
    lapse_holds(table, Payment.Lapse.CANCELLED)
    for seat in table.seats.all():
        # The email about a refund of real money tells of the cancellation too.
        if not _refund_seat(table, seat) and seat.coach_id:
            queue.start(Mail(seat=seat, occasion=Mail.Occasion.CANCELLED))
    for top_up in table.sponsorships.filter(reversal=None):
        ledger.refund_sponsor(table, top_up)
        if table.is_real_money:
            table.payouts.create(
                sponsorship=top_up,
                reason=Payout.Reason.REFUND,
                cents=top_up.cents,
                state=Payout.State.OWED,
            )
            payouts.alert_to_debts(table)


def refund_payment(table: LockedTable, payment: Payment) -> None:
    """Refund a payment the way that it came: through its processor, or by the organizer."""
    state = Payout.State.SENDING if payment.checkout else Payout.State.OWED
    payouts.owe(table, payment.seat, Payout.Reason.REFUND, payment.cents, state)
    if payment.checkout and not _hurry_reconciliation(payment.seat):
        queue.start(Reconciliation(seat=payment.seat))


def note_refund(table: LockedTable, payout: Payout, news: News) -> None:
    """A bank can send back a refund that had succeeded, but a failed one never succeeds."""
    if news.outcome is Outcome.REFUNDED:
        if payout.state == Payout.State.SENDING:
            payouts.mark_paid(table, payout, Payout.State.SENT, news.reference)
    elif payout.state in (Payout.State.SENDING, Payout.State.SENT):
        if payout.state == Payout.State.SENT:
            ledger.owe_again(table, payout)
        payout.state, payout.reference, payout.paid_at = Payout.State.FAILED, news.reference, None
        payout.save()
        assert payout.seat
        queue.start(Mail(seat=payout.seat, occasion=Mail.Occasion.OWED))
        queue.start(Mail(seat=payout.seat, occasion=Mail.Occasion.UNREFUNDED))
        logger.warning("A refund at table %s failed. Its organizer must pay it.", table.pk)


def _refund_seat(table: LockedTable, seat: Seat) -> bool:
    """Refund a seat's fees. True if there was real money to give back."""
    ledger.refund_fees(table, seat)
    if payment := Payment.objects.filter(seat=seat).exclude(paid_at=None).first():
        refund_payment(table, payment)
    return payment is not None


def _hurry_reconciliation(seat: Seat) -> bool:
    """Wake the seat's reconciliation job; False if it has none. A running one rechecks anyway."""
    now, unfinished = timezone.now(), Reconciliation.objects.filter(seat=seat, done_at=None)
    unfinished.filter(token=None).update(held_until=now, send_at=now, sends=0)
    return unfinished.exists()
