"""Keeping a seat while its real money is on the way."""

import logging
from datetime import timedelta
from typing import Final

from django.conf import settings
from django.db import connection
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from tournament.errors import Refusal
from tournament.models import Payment, Reconciliation, Seat, Tournament, User
from tournament.payments import Bill, ProcessorDown
from tournament.payments.methods import methods, processor_named
from tournament.services import queue, settling
from tournament.services.locking import locked_table

# How long a webhook may be missing before the processor is asked.
BETWEEN_ASKINGS: Final = timedelta(minutes=1)

logger = logging.getLogger(__name__)


def hold(table: Tournament, seat: Seat) -> None:
    """Under the table's lock."""
    if table.payment_method not in methods():
        raise Refusal("This table's way to pay has been taken off the site. Tell its organizer.")
    seat.state = Seat.State.HELD
    seat.save()
    payment, now = Payment(seat=seat, cents=table.price_cents), timezone.now()
    if processor := processor_named(table.payment_method):
        payment.hold_ends_at = now + processor.hold
        queue.start(Reconciliation(seat=seat), at=now + BETWEEN_ASKINGS)
    payment.save()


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
        settling.lapse(table, payment.seat, Payment.Lapse.NO_CHECKOUT)
    raise Refusal("The payment service isn't answering. You have not been charged; enter again.")


def bill_for(payment: Payment, failures: int = 0) -> Bill:
    table = payment.seat.tournament
    return Bill(
        token=str(payment.token),
        cents=payment.cents,
        description=f"A seat at {table.name}",
        return_url=settings.SITE_URL + reverse("seat", args=[table.pk]),
        checkout=payment.checkout,
        reference=payment.reference,
        failures=failures,
    )
