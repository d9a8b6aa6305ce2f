"""A seat's line to the table's model, and the cap on it.

Before a call is sent, the most that it could cost is set aside from the seat's share, under the
table's lock. When it ends, that becomes what it did cost. So calls at once can't pass the cap.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.db import connection
from django.db.models import Q, Sum
from django.utils import timezone

from agents.llm.client import Model
from agents.llm.faults import Outage, OverBudget
from agents.llm.meter import Reading
from agents.llm.probe import check_alive
from agents.llm.request import Request
from tournament import metrics
from tournament.models import Budget, Job, ModelCall, Phase, Purpose
from tournament.quotes import most_moves
from tournament.services import leases, slots
from tournament.services.locking import locked_table
from tournament.services.outages import CAP_REACHED, NO_PROVIDER

Outcome = ModelCall.Outcome


@dataclass
class SeatMeter:
    """For the calls of one job."""

    job: Job
    purpose: Purpose
    concurrency: int
    # The most moves that the share must still pay for after this job's.
    moves_after: int = 0
    _answered: bool = False

    @contextmanager
    def measure(self, request: Request) -> Iterator[Reading]:
        call = slots.take(self.purpose, self.concurrency, partial(self._set_aside, request))
        # No wait for a model may hold one.
        connection.close()
        reading, began = Reading(request), time.monotonic()
        try:
            yield reading
        finally:
            seconds = time.monotonic() - began
            self._answered |= reading.answered and not request.is_probe
            _settle(call, reading)
            slots.note_freed()
            metrics.MODEL_SECONDS.labels(call.purpose, call.outcome).observe(seconds)
            metrics.SPEND.labels(call.purpose).inc(call.cost / 1_000_000)

    def _set_aside(self, request: Request, slot: int) -> ModelCall:
        seat = self.job.seat
        with locked_table(seat.tournament_id) as table:
            budget = Budget.objects.get(tournament=table)
            share, most = budget.share(self.purpose), budget.price.most_for(request)
            if table.phase == Phase.OPEN and budget.chat_forfeit * 2 > budget.chat_share:
                # Or entering, spending and withdrawing could use up every coach's chat.
                raise OverBudget
            own = Q(seat=seat, purpose=self.purpose)
            if self.purpose == Purpose.NIGHT:
                # An outage's cost is the table's, and must not leave this seat without a retry.
                # It makes one such call at a time, so any that is waiting is a dead worker's.
                own &= Q(outcome__in=(Outcome.ANSWERED, Outcome.FAILED))
            spent = budget.calls.aggregate(
                own=Sum("cost", filter=own, default=0), all=Sum("cost", default=0)
            )
            # Half of each later move's part is kept for its first call. Otherwise a coach could
            # run up retries until the share was gone, and so pause the table.
            kept = self.moves_after * share // (2 * most_moves(table)) if self._answered else 0
            if spent["own"] + most + kept > share:
                raise OverBudget
            if spent["all"] + most > budget.cap:
                raise Outage(CAP_REACHED) if self.purpose == Purpose.NIGHT else OverBudget
            return ModelCall.objects.create(
                budget=budget,
                seat=seat,
                purpose=self.purpose,
                cost=most,
                slot=slot,
                token=self.job.token,
                held_until=timezone.now() + leases.LEASE,
            )


def model_for(job: Job, purpose: Purpose, *, moves_after: int = 0) -> Model:
    if settings.PROVIDER is None:
        raise Outage(NO_PROVIDER)
    meter = SeatMeter(job, purpose, settings.PROVIDER.concurrency, moves_after)
    model = Model(settings.PROVIDER, job.seat.tournament.model, meter, meter_has_slots=True)
    if job.failures:
        # A call that never comes back is paid for in full, so an outage is waited out on tiny ones.
        check_alive(model)
    return model


def note_test_calls(budget: Budget, readings: Iterable[Reading]) -> None:
    for reading in readings:
        cost = budget.price.most_for(reading.request)
        _settle(ModelCall(budget=budget, purpose=Purpose.TEST, cost=cost), reading)


def _settle(call: ModelCall, reading: Reading) -> None:
    if reading.lost:
        call.outcome = Outcome.LOST
    else:
        call.outcome = Outcome.ANSWERED if reading.answered else Outcome.FAILED
        call.input_tokens = reading.input_tokens
        call.cached_tokens = reading.cached_tokens
        call.output_tokens = reading.output_tokens
        call.cost = call.budget.price.of_reading(reading)
    call.save()
