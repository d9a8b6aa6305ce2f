"""Real money coming in and going out. Whatever is told twice, or too late, changes nothing."""

import logging
from contextlib import suppress
from uuid import UUID

from django.utils import timezone

from tournament.models import Payment, Payout, Phase, Seat, Tournament
from tournament.payments import News, Outcome
from tournament.services import entering, ledger, mail, phases, settling
from tournament.services.locking import locked_table

logger = logging.getLogger(__name__)


def hear(method: str, news: News) -> None:
    """What a processor has said, in a signed webhook or when asked."""
    payments = Payment.objects.filter(seat__tournament__payment_method=method).exclude(checkout="")
    found = None
    with suppress(ValueError):
        found = payments.filter(token=UUID(news.token)).select_related("seat").first()
    if found is None:
        return
    with locked_table(found.seat.tournament_id) as table:
        payment = payments.select_related("seat").get(pk=found.pk)
        if news.outcome is Outcome.PAID:
            receive(table, payment, news.cents, news.reference)
        elif news.outcome is Outcome.EXPIRED:
            expire(table, payment)
        elif payout := table.payouts.filter(seat=payment.seat).first():
            _note_refund(table, payout, news)


def receive(table: Tournament, payment: Payment, cents: int, reference: str) -> None:
    """Under the table's lock. Money that can't buy the seat goes back."""
    if payment.paid_at:
        return
    seat, is_the_price = payment.seat, cents == payment.cents
    payment.cents, payment.reference, payment.paid_at = cents, reference, timezone.now()
    payment.save()
    ledger.take_in(table, payment)
    if seat.state == Seat.State.HELD:
        if is_the_price and phases.takes_entries(table):
            mail.announce(seat, mail.Occasion.SEATED)
            entering.seat_down(table, seat)
            return
        why = Payment.Lapse.CLOSED if is_the_price else Payment.Lapse.WRONG_AMOUNT
        settling.lapse(table, seat, why)
    elif seat.state == Seat.State.SEATED and table.phase != Phase.CANCELLED:
        # An earlier record was reversed after the start, and this settles the coach's debt.
        mail.announce(seat, mail.Occasion.SEATED)
        return
    settling.give_back(table, payment)


def expire(table: Tournament, payment: Payment) -> None:
    """Under the table's lock."""
    payment.expired = True
    payment.save(update_fields=["expired"])
    if payment.seat.state == Seat.State.HELD:
        settling.lapse(table, payment.seat, Payment.Lapse.EXPIRED)


def mark_paid(table: Tournament, payout: Payout, state: Payout.State, reference: str) -> None:
    payout.state, payout.reference, payout.paid_at = state, reference, timezone.now()
    payout.save()
    ledger.pay_out(table, payout)


def _note_refund(table: Tournament, payout: Payout, news: News) -> None:
    """A bank can send back a refund that had succeeded, but a failed one never succeeds."""
    if news.outcome is Outcome.REFUNDED:
        if payout.state == Payout.State.SENDING:
            mark_paid(table, payout, Payout.State.SENT, news.reference)
    elif payout.state in (Payout.State.SENDING, Payout.State.SENT):
        if payout.state == Payout.State.SENT:
            ledger.owe_again(table, payout)
        payout.state, payout.reference, payout.paid_at = Payout.State.FAILED, news.reference, None
        payout.save()
        assert payout.seat
        mail.announce(payout.seat, mail.Occasion.OWED)
        mail.announce(payout.seat, mail.Occasion.UNREFUNDED)
        logger.warning("A refund at table %s failed. Its organizer must pay it.", table.pk)
