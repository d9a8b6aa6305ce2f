"""Asking a processor about one seat, and refunding it: one task. No webhook has to arrive."""

import logging
from datetime import timedelta
from typing import Final, Literal

from django.db import connection
from django.utils import timezone

from tournament.entries import checkout
from tournament.jobs import leases
from tournament.lifecycle import admission
from tournament.money.models import Payment, Payout, Reconciliation
from tournament.outages import downtime, retries
from tournament.payments import ProcessorDown
from tournament.payments.methods import processor_named
from tournament.tables.locking import locked_table
from tournament.tables.models import Seat

Step = Literal["ask", "close", "refund", "watch"]

# A refund that has succeeded can still come back, and its webhook may be lost like any other.
WATCH_REFUNDS_FOR: Final = timedelta(days=35)
WAITS: Final[dict[Step, timedelta]] = {
    "ask": admission.BETWEEN_ASKINGS,
    "close": admission.BETWEEN_ASKINGS,
    "refund": timedelta(minutes=10),
    "watch": timedelta(days=1),
}

_RECONCILIATIONS: Final = Reconciliation.objects.select_related("seat")

logger = logging.getLogger(__name__)


def reconcile(job_id: int) -> None:
    with leases.claim(_RECONCILIATIONS, job_id) as job:
        if job:
            with retries.retried(job):
                _reconcile(job)


def _reconcile(job: Reconciliation) -> None:
    payment, failures = _payment(job), 0
    step = _next_step(payment)
    try:
        if step:
            _run(step, payment, job.failures)
    except ProcessorDown as error:
        logger.warning("%s will be tried again: %s", job, error)
        failures = job.failures + 1
    with locked_table(job.seat.tournament_id):
        now, following = timezone.now(), _next_step(_payment(job))
        if following is None:
            leases.release(job, done_at=now)
            return
        if failures:
            now += admission.BETWEEN_ASKINGS
        elif following in (step, "watch"):
            now += WAITS[following]
        leases.put_off(job, now, failures=failures)


def _run(step: Step, payment: Payment, failures: int) -> None:
    method = payment.seat.tournament.payment_method
    if not payment.checkout:
        if step == "close":
            with locked_table(payment.seat.tournament_id) as table:
                # The organizer may have recorded it since, or reversed that and held the seat anew.
                payment = Payment.objects.get(pk=payment.pk)
                if not payment.checkout and _next_step(payment) == "close":
                    checkout.expire(table, payment)
        return
    if (processor := processor_named(method)) is None:
        raise ProcessorDown(f"{method} is no longer set up on this site")
    bill = checkout.bill_for(payment, failures)
    connection.close()
    if step in ("refund", "watch"):
        news = processor.refund(bill)
    else:
        news = processor.ask(bill, closing=step == "close")
    if news:
        checkout.apply_news(method, news)


def _next_step(payment: Payment) -> Step | None:
    now = timezone.now()
    if payment.paid_at:
        payouts = Payout.objects.filter(seat=payment.seat)
        if payouts.filter(state=Payout.State.SENT, paid_at__gt=now - WATCH_REFUNDS_FOR).exists():
            return "watch"
        return "refund" if payouts.filter(state=Payout.State.SENDING).exists() else None
    if payment.expired:
        return None
    is_held = payment.seat.state == Seat.State.HELD and not downtime.hold_has_ended(payment)
    return "ask" if is_held else "close"


def _payment(job: Reconciliation) -> Payment:
    return Payment.objects.select_related("seat__tournament").get(seat_id=job.seat_id)
