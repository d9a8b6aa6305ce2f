"""A seat's line to the table's model, and the cap on it.

Before a call is sent, the most that it could cost is set aside from the seat's share, under the
table's lock. When it ends, that becomes what it did cost. So calls at once can't pass the cap.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.conf import settings
from django.db import connection

from agents.llm.client import Model
from agents.llm.faults import Outage, OverBudget
from agents.llm.meter import Reading
from agents.llm.probe import check_alive
from agents.llm.request import Request
from tournament.models import Budget, Job, ModelCall, Phase, Purpose, Seat
from tournament.quotes import most_moves
from tournament.selectors.spending import cost_of
from tournament.services.locking import locked_table
from tournament.services.outages import CAP_REACHED, NO_PROVIDER


@dataclass
class SeatMeter:
    """For the calls of one job."""

    seat: Seat
    purpose: Purpose
    # The most moves that the share must still pay for after this job's.
    moves_after: int = 0
    _answered: bool = False

    @contextmanager
    def measure(self, request: Request) -> Iterator[Reading]:
        try:
            call = self._set_aside(request)
        finally:
            connection.close()
        reading = Reading(request)
        try:
            yield reading
        finally:
            self._answered |= reading.answered and not request.is_probe
            _settle(call, reading)
            connection.close()

    def _set_aside(self, request: Request) -> ModelCall:
        with locked_table(self.seat.tournament_id) as table:
            budget = Budget.objects.get(tournament=table)
            share, most = budget.share(self.purpose), budget.price.most_for(request)
            if table.phase == Phase.OPEN and budget.chat_forfeit * 2 > budget.chat_share:
                # Or entering, spending and withdrawing could use up every coach's chat.
                raise OverBudget
            calls = self.seat.calls.filter(purpose=self.purpose)
            if self.purpose == Purpose.NIGHT:
                # An outage's cost is the table's, and must not leave this seat without a retry.
                calls = calls.exclude(outcome=ModelCall.Outcome.LOST)
            # Half of each later move's part is kept for its first call. Otherwise a coach could
            # run up retries until the share was gone, and so pause the table.
            kept = self.moves_after * share // (2 * most_moves(table)) if self._answered else 0
            if cost_of(calls) + most + kept > share:
                raise OverBudget
            if cost_of(budget.calls.all()) + most > budget.cap:
                raise Outage(CAP_REACHED) if self.purpose == Purpose.NIGHT else OverBudget
            return ModelCall.objects.create(
                budget=budget, seat=self.seat, purpose=self.purpose, cost=most
            )


def model_for(job: Job, purpose: Purpose, *, moves_after: int = 0) -> Model:
    """Call this last: it gives up the database connection, which no wait for a model may hold."""
    if settings.PROVIDER is None:
        raise Outage(NO_PROVIDER)
    meter = SeatMeter(job.seat, purpose, moves_after)
    model = Model(settings.PROVIDER, job.seat.tournament.model, meter)
    connection.close()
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
        call.outcome = ModelCall.Outcome.LOST
    else:
        call.outcome = ModelCall.Outcome.ANSWERED if reading.answered else ModelCall.Outcome.FAILED
        call.input_tokens = reading.input_tokens
        call.cached_tokens = reading.cached_tokens
        call.output_tokens = reading.output_tokens
        call.cost = call.budget.price.of_reading(reading)
    call.save()
