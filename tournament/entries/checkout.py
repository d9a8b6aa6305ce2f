"""Paying for a held seat with real money. News that comes twice, or too late, changes nothing."""

import logging
from contextlib import suppress
from uuid import UUID

from django.db import connection
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.jobs import queue
from tournament.lifecycle import admission, phases
from tournament.money import ledger, refunds
from tournament.money.models import Payment
from tournament.notices.models import Mail
from tournament.payments import Bill, News, Outcome, ProcessorDown
from tournament.payments.methods import processor_named
from tournament.tables.locking import LockedTable, locked_table
from tournament.tables.models import Phase, Seat
from tournament.web.routes import absolute

logger = logging.getLogger(__name__)


def open_checkout(coach: User, table_id: int) -> Payment:
    """The payment for the coach's held seat, with the address at which to make it."""
    held = Payment.objects.filter(seat__state=Seat.State.HELD).select_related("seat__tournament")
    payment = get_object_or_404(held, seat__tournament_id=table_id, seat__coach=coach)
    processor = processor_named(payment.seat.tournament.payment_method)
    if processor is None or payment.checkout:
        return payment

    bill, checkout = bill_for(payment), None
    connection.close()
    try:
        checkout = processor.open_checkout(bill)
    except ProcessorDown as error:
        logger.warning("%s opened no checkout: %s", processor.name, error)
    with locked_table(table_id) as table:
        # If the seat has gone meanwhile, nobody is ever shown the address.
        payment = get_object_or_404(held, pk=payment.pk)
        if checkout and not payment.checkout:
            payment.checkout, payment.checkout_url = checkout.id, checkout.url
            payment.save()
        if payment.checkout:
            return payment
        # A processor may answer the same bill with the same failure, so the next try is a new one.
        refunds.lapse(table, payment.seat, Payment.Lapse.NO_CHECKOUT)
        phases.advance(table)
    raise Refusal("The payment service isn't answering. You have not been charged; enter again.")


def bill_for(payment: Payment, failures: int = 0) -> Bill:
    table = payment.seat.tournament
    return Bill(
        token=str(payment.token),
        cents=payment.cents,
        description=f"A seat at {table.name}",
        return_url=absolute(reverse("seat", args=[table.pk])),
        checkout=payment.checkout,
        reference=payment.reference,
        failures=failures,
    )


def apply_news(method: str, news: News) -> None:
    """Act on what a processor has said, in a signed webhook or when it was asked."""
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
            refunds.note_refund(table, payout, news)


def receive(table: LockedTable, payment: Payment, cents: int, reference: str) -> None:
    """Money that can't buy the seat goes back."""
    if payment.paid_at:
        return
    seat, is_the_price = payment.seat, cents == payment.cents
    payment.cents, payment.reference, payment.paid_at = cents, reference, timezone.now()
    payment.save()
    ledger.take_in(table, payment)
    if seat.state == Seat.State.HELD:
        if is_the_price and phases.takes_entries(table):
            queue.start(Mail(seat=seat, occasion=Mail.Occasion.SEATED))
            admission.take_seat(table, seat)
            phases.advance(table)
            return
        why = Payment.Lapse.CLOSED if is_the_price else Payment.Lapse.WRONG_AMOUNT
        refunds.lapse(table, seat, why)
        phases.advance(table)
    elif seat.state == Seat.State.SEATED and table.phase != Phase.CANCELLED:
        # An earlier record was reversed after the start, and this settles the coach's debt.
        queue.start(Mail(seat=seat, occasion=Mail.Occasion.SEATED))
        return
    refunds.refund_payment(table, payment)


def expire(table: LockedTable, payment: Payment) -> None:
    payment.expired = True
    payment.save(update_fields=["expired"])
    if payment.seat.state == Seat.State.HELD:
        refunds.lapse(table, payment.seat, Payment.Lapse.EXPIRED)
        if not payment.checkout:
            # With a checkout, the processor's own page has told them.
            queue.start(Mail(seat=payment.seat, occasion=Mail.Occasion.LAPSED))
        phases.advance(table)
