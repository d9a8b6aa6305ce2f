"""A seat's line to its model, and the cap on it.

Before a call is sent, the most that it could cost is set aside from the seat's share, under the
budget's lock. When it ends, that becomes what it did cost. So calls at once can't pass the cap.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Sum
from django.utils import timezone

from agents.llm.client import Model
from agents.llm.faults import Outage, OverBudget
from agents.llm.meter import Reading
from agents.llm.prices import Price
from agents.llm.probe import check_alive
from agents.llm.provider import Provider
from agents.llm.providers import UnknownModel
from agents.llm.request import Request
from tournament import compiled, metrics
from tournament.models import Budget, Job, ModelCall, Purpose, Tariff, User
from tournament.quotes import most_moves
from tournament.services import leases, slots
from tournament.services.caps import CAP_REACHED, SHARE_SPENT
from tournament.services.outages import MODEL_GONE, NO_PROVIDER

Outcome = ModelCall.Outcome

# Nothing else is locked while this is held, so it can't deadlock with the table's lock.
_LOCKED: Final = Tariff.objects.select_related("budget").select_for_update(
    of=["budget"], no_key=True
)
_TARIFFS: Final = Tariff.objects.all()
_SPENT: Final = ModelCall.objects.values_list("seat", "seat__coach", "purpose", "outcome").annotate(
    Sum("cost")
)


@dataclass
class SeatMeter:
    """For the calls of one job."""

    job: Job
    purpose: Purpose
    tariff: Tariff
    concurrency: int
    # The most moves that the share must still pay for after this job's.
    moves_after: int = 0
    _answered: bool = False

    @contextmanager
    def measure(self, request: Request) -> Iterator[Reading]:
        call = slots.take(
            self.tariff.provider,
            self.concurrency,
            self.purpose,
            partial(self._set_aside, request),
            # Starting the job again would pay for its earlier replies twice.
            must_wait=self._answered,
        )
        # No wait for a model may hold one.
        connection.close()
        reading, began = Reading(request), time.monotonic()
        try:
            yield reading
        finally:
            seconds = time.monotonic() - began
            self._answered |= reading.answered and not request.is_probe
            settled = _settled(self.tariff.price, reading, most=call.cost)
            compiled.update(ModelCall, {"pk": call.pk}, **settled)
            slots.note_freed(self.tariff.provider)
            metrics.MODEL_SECONDS.labels(self.purpose, settled["outcome"]).observe(seconds)
            metrics.SPEND.labels(self.purpose).inc(settled["cost"] / 1_000_000)

    def _set_aside(self, request: Request, slot: int) -> ModelCall:
        seat = self.job.seat
        table = seat.tournament
        with transaction.atomic():
            # Read again, since raising the cap raises the shares.
            (tariff,) = compiled.select(_LOCKED, pk=self.tariff.pk)
            budget, price = tariff.budget, tariff.price
            self.job.cap_seen = budget.cap
            share, most = tariff.share(self.purpose), price.most_for(request)
            if seat.must_wait:
                raise OverBudget
            # A move that is half made may finish, or its first call would be paid for twice.
            if budget.needed_cap is not None and not self._answered:
                raise Outage(
                    CAP_REACHED if table.pause_reason == CAP_REACHED.reason else SHARE_SPENT
                )
            own, spent = self._spent(budget)
            # Half of each later move's part is kept for its first call. Otherwise retries, or a
            # flood of talk, could use up the share and so pause the table.
            kept = self.moves_after * share // (2 * most_moves(table))
            if (over := own + most + kept - share) > 0:
                if request.can_shrink and price.dearest_input:
                    raise OverBudget(fits=max(request.size - price.bytes_for(over), 1))
                if request.is_extra or over > kept:
                    raise OverBudget
            if spent + most > budget.cap:
                raise Outage(CAP_REACHED) if self.purpose == Purpose.NIGHT else OverBudget
            # A seat doesn't pay for the search that a rival's message sets off.
            is_the_tables = request.is_probe and self.purpose == Purpose.NIGHT
            return ModelCall.objects.create(
                budget=budget,
                model=tariff.model,
                provider=tariff.provider,
                seat=seat,
                purpose=Purpose.TEST if is_the_tables else self.purpose,
                cost=most,
                slot=slot,
                token=self.job.token,
                held_until=timezone.now() + leases.LEASE,
            )

    def _spent(self, budget: Budget) -> tuple[int, int]:
        """From this seat's share, and from the cap."""
        own = spent = 0
        seat = self.job.seat
        for seat_id, coach_id, purpose, outcome, cost in compiled.select(_SPENT, budget=budget.pk):
            spent += cost
            # An outage's cost is the table's, and must not leave a seat without a retry. It makes
            # one call at a time at night, so any that is still waiting is a dead worker's.
            is_excused = purpose == Purpose.NIGHT and outcome != Outcome.ANSWERED
            # A coach who withdraws and enters again carries on with the same shares.
            is_own = coach_id == seat.coach_id if coach_id else seat_id == seat.pk
            if is_own and purpose == self.purpose and not is_excused:
                own += cost
        return own, spent


def model_for(job: Job, purpose: Purpose, *, moves_after: int = 0) -> Model:
    (tariff,) = compiled.select(_TARIFFS, budget=job.seat.tournament_id, model=job.seat.model)
    provider = provider_of(tariff)
    meter = SeatMeter(job, purpose, tariff, provider.concurrency, moves_after)
    model = Model(provider, provider.model, meter, meter_has_slots=True)
    if job.failures:
        # A call that never comes back is paid for in full, so an outage is waited out on tiny ones.
        check_alive(model)
    return model


def note_test_calls(
    tariff: Tariff, readings: Iterable[Reading], entrant: User | None = None
) -> None:
    for reading in readings:
        settled = _settled(tariff.price, reading, most=tariff.price.most_for(reading.request))
        tariff.budget.calls.create(
            model=tariff.model,
            provider=tariff.provider,
            purpose=Purpose.TEST,
            entrant=entrant,
            **settled,
        )


def provider_of(tariff: Tariff) -> Provider:
    """The model's settings as they are now. Raises Outage if they have gone."""
    if not settings.PROVIDERS:
        raise Outage(NO_PROVIDER)
    try:
        provider: Provider = settings.PROVIDERS.find(tariff.model)
    except UnknownModel:
        raise Outage(MODEL_GONE) from None
    # MODEL@PROVIDER reads as a model of the unnamed provider once its own has gone, and a seat's
    # prompts must not go there.
    is_withdrawn = tariff.was_in_file and tariff.model not in settings.PROVIDERS.models
    if provider.name != tariff.provider or is_withdrawn:
        raise Outage(MODEL_GONE)
    return provider


def _settled(price: Price, reading: Reading, *, most: int) -> dict[str, Any]:
    if reading.lost:
        return {"outcome": Outcome.LOST, "cost": most}
    return {
        "outcome": Outcome.ANSWERED if reading.answered and not reading.wasted else Outcome.FAILED,
        "input_tokens": reading.input_tokens,
        "cached_tokens": reading.cached_tokens,
        "written_tokens": reading.written_tokens,
        "output_tokens": reading.output_tokens,
        "cost": price.of_reading(reading),
    }
