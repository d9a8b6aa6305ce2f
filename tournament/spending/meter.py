"""The meter, through which all of a seat's model calls pass, and which enforces the cap.

Before a call is sent, the most that it could cost is set aside from the seat's share, under the
budget's lock. When it ends, that becomes what it did cost. So calls at once can't pass the cap.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import groupby
from threading import Lock
from typing import Final, NamedTuple

from django.conf import settings
from django.db import connections, transaction
from django.db.models import Sum
from django.utils import timezone

from agents.llm.client import Model
from agents.llm.faults import Outage, OverBudget, OverCap
from agents.llm.meter import Reading
from agents.llm.prices import Price
from agents.llm.probe import check_alive
from agents.llm.provider import Provider
from agents.llm.providers import UnknownModel
from agents.llm.request import Request
from agents.llm.troubles import Trouble
from tournament.accounts.models import User
from tournament.common import metrics
from tournament.jobs import leases
from tournament.jobs.models import Job, SeatJob
from tournament.nights.models import Window
from tournament.providers import probes, slots
from tournament.spending.caps import CAP_REACHED, SHARE_SPENT, room_after_the_end
from tournament.spending.models import Budget, ModelCall, Purpose, Tariff
from tournament.tables.models import Seat

NO_PROVIDER: Final = Trouble(
    "No model server is configured.",
    "Set OPENAI_API_KEY, OPENAI_BASE_URL or NIGHTPACT_PROVIDERS, then restart.",
)
MODEL_GONE: Final = Trouble(
    "A model, or its provider, is no longer in the site's settings.",
    "Put it back under the name that it had, in the providers file or in OPENAI_BASE_URL and"
    " OPENAI_API_KEY, then restart.",
)

Outcome = ModelCall.Outcome


class Booking(NamedTuple):
    call: ModelCall
    pending: slots.PendingSlot


@dataclass(eq=False)
class SeatMeter:
    """Meters one seat's calls in one try of a job."""

    job: Job
    seat: Seat
    purpose: Purpose
    tariff: Tariff
    provider: Provider
    # The part of the match's moves that the share must still pay for after this one.
    part_to_come: float = 0
    # Whether an answered call is left unsettled, to be stored along with its move.
    holds_answers: bool = False
    has_answer: bool = field(default=False, init=False)
    timed_out_at: datetime | None = field(default=None, init=False)
    # A call that was set aside ahead of time.
    booking: Booking | None = field(default=None, init=False)
    _unsettled: ModelCall | None = field(default=None, init=False)
    _settling: Lock = field(default_factory=Lock, init=False)

    @property
    def model(self) -> Model:
        share = partial(probes.probe_once, self.provider, self.job.token)
        return Model(self.provider, self, meter_has_slots=True, share_probe=share)

    def check_alive(self) -> None:
        """Probe with a tiny call. A full one that never came back would be paid for in full."""
        model = self.model
        model.share_probe(partial(check_alive, model))

    @contextmanager
    def measure(self, request: Request) -> Iterator[Reading]:
        self.settle()
        call, pending = self._booking_for(request)
        # Give the database connection back before the wait for a slot, and for the model.
        connections.close_all()
        if not (slot := pending.result()):
            trouble = probes.last_trouble(self.provider)
            raise Outage(trouble) if trouble else leases.PutOff
        reading, began = Reading(request), time.monotonic()
        try:
            yield reading
        finally:
            _fill_in(call, self.tariff.price, reading, time.monotonic() - began)
            metrics.MODEL_SECONDS.labels(self.purpose, call.outcome).observe(call.seconds)
            metrics.SPEND.labels(self.purpose).inc(call.cost / 1_000_000)
            self._end(call, slot, reading)

    @contextmanager
    def unsettled(self) -> Iterator[ModelCall | None]:
        """Gives the last call if its cost is not stored yet. The caller's block must store it."""
        with self._settling:
            yield (call := self._unsettled)
            self._unsettled = None
        if call:
            slots.note_freed(self.provider)

    def settle(self) -> None:
        with self.unsettled() as call:
            if call:
                settled = {name: getattr(call, name) for name in ModelCall.SETTLED}
                ModelCall.objects.filter(pk=call.pk).update(**settled)

    def cancel_booking(self) -> None:
        if self.booking:
            ModelCall.objects.filter(pk=self.booking.call.pk).delete()
            self.booking = None
            slots.note_freed(self.provider)

    def _booking_for(self, request: Request) -> Booking:
        if self.booking and self.tariff.price.most_for(request) > self.booking.call.cost:
            self.cancel_booking()
        if not self.booking and (refusals := set_aside([(self, request)])):
            raise refusals[0]
        booking, self.booking = self.booking, None
        assert booking
        return booking

    def _end(self, call: ModelCall, slot: slots.Slot, reading: Reading) -> None:
        is_answer = reading.answered and not reading.request.is_probe
        self.has_answer |= is_answer
        if reading.timed_out:
            self.timed_out_at = call.ended_at
        # Adjust the throttle before the slot is freed, or the next call would go at the old pace.
        slots.adjust_throttle(self.provider, call, slot, reading)
        self._unsettled = call
        if not (self.holds_answers and is_answer):
            self.settle()
        if reading.timed_out and not reading.request.is_probe:
            probes.note_timeout(self.provider, slot.given_at)


def set_aside(wanted: Sequence[tuple[SeatMeter, Request]]) -> list[Exception]:
    """Book a call for each of one table's meters, in one statement. Gives the refusals."""
    calls, refusals = {}, list[Exception]()
    with transaction.atomic():
        first = wanted[0][0]
        table = first.seat.tournament
        shares = _Shares(table.pk, room_after_the_end(table) if first.job.outlives_table else None)
        for meter, request in wanted:
            try:
                calls[meter] = shares.take(meter, request)
            except (OverBudget, OverCap) as refusal:
                refusals.append(refusal)
        ModelCall.objects.bulk_create(calls.values())
    for _, alike in groupby(calls, key=lambda meter: meter.provider.name):
        meters = list(alike)
        pending_slots = slots.line_up(meters[0].provider, (calls[meter] for meter in meters))
        for meter, pending in zip(meters, pending_slots, strict=True):
            meter.booking = Booking(calls[meter], pending)
    return refusals


class _Shares:
    """What is left of one table's cap, and of each seat's share of it. It holds the budget's lock.

    Nothing else is locked meanwhile, so it can't deadlock with the table's lock.
    """

    def __init__(self, table_id: int, series_room: int | None) -> None:
        self._series_room = series_room
        # Read again, since raising the cap raises the shares.
        tariffs = Tariff.objects.filter(budget=table_id).select_related("budget")
        self._tariffs = {t.pk: t for t in tariffs.select_for_update(of=["budget"], no_key=True)}
        self._spent, self._own = 0, Counter[tuple[int | None, int | None, str]]()
        calls = ModelCall.objects.filter(budget=table_id)
        sums = calls.values_list("seat", "seat__coach", "purpose", "outcome").annotate(Sum("cost"))
        for seat_id, coach_id, purpose, outcome, cost in sums:
            self._spent += cost
            # An outage's cost is the table's, and must not leave a seat without a retry. A seat
            # makes one call at a time at night, so any that hasn't ended is a dead worker's.
            if purpose != Purpose.NIGHT or outcome == Outcome.ANSWERED:
                self._own[*_payer(seat_id, coach_id), purpose] += cost

    def take(self, meter: SeatMeter, request: Request) -> ModelCall:
        seat, purpose, tariff = meter.seat, meter.purpose, self._tariffs[meter.tariff.pk]
        budget: Budget = tariff.budget
        meter.job.cap_seen = budget.cap
        price, share = tariff.price, tariff.share(purpose)
        most = price.most_for(request)
        if seat.must_wait or (self._series_room is not None and most > self._series_room):
            raise OverBudget
        # A move that is half made may finish, or its first call would be paid for twice.
        if budget.needed_cap is not None and not meter.has_answer:
            is_spent = seat.tournament.pause_reason == CAP_REACHED.reason
            raise OverCap(CAP_REACHED if is_spent else SHARE_SPENT)
        # Half of each later move's part is kept for its first call. Otherwise retries, or a
        # flood of talk, could use up the share and so pause the table.
        kept = int(share * meter.part_to_come) // 2
        own = self._own[*_payer(seat.pk, seat.coach_id), purpose]
        if (over := own + most + kept - share) > 0:
            if request.can_shrink and price.dearest_input:
                raise OverBudget(fits=max(request.size - price.bytes_for(over), 1))
            if request.is_extra or over > kept:
                raise OverBudget
        if self._spent + most > budget.cap:
            raise OverCap(CAP_REACHED) if purpose == Purpose.NIGHT else OverBudget
        self._spent += most
        # At night the table pays for probes, since a rival's message may have caused them.
        is_the_tables = request.is_probe and purpose == Purpose.NIGHT
        return ModelCall(
            budget_id=budget.pk,
            model=tariff.model,
            provider=tariff.provider,
            seat_id=seat.pk,
            purpose=Purpose.TEST if is_the_tables else purpose,
            cost=most,
            due_at=meter.job.opens_at if isinstance(meter.job, Window) else timezone.now(),
            token=meter.job.token,
            held_until=timezone.now() + leases.LEASE,
        )


def model_for(job: SeatJob, purpose: Purpose) -> Model:
    """The seat's metered model, for a coaching job. Raises Outage if the model is failing."""
    tariff = Tariff.objects.get(budget=job.table_id, model=job.seat.model)
    meter = SeatMeter(job, job.seat, purpose, tariff, provider_of(tariff))
    if slots.is_full(meter.provider, purpose):
        raise leases.PutOff
    if job.failures or probes.failing_among([tariff.model]):
        meter.check_alive()
    return meter.model


def note_test_calls(
    tariff: Tariff, readings: Iterable[Reading], entrant: User | None = None
) -> None:
    for reading in readings:
        call = ModelCall(
            budget=tariff.budget,
            model=tariff.model,
            provider=tariff.provider,
            purpose=Purpose.TEST,
            entrant=entrant,
            cost=tariff.price.most_for(reading.request),
        )
        _fill_in(call, tariff.price, reading)
        call.save()


def provider_of(tariff: Tariff) -> Provider:
    """The model's settings as they are now. Raises Outage if they have gone."""
    if not settings.PROVIDERS:
        raise Outage(NO_PROVIDER)
    try:
        provider: Provider = settings.PROVIDERS.find(tariff.model)
    except UnknownModel:
        raise Outage(with_model_named(MODEL_GONE, tariff.model)) from None
    # MODEL@PROVIDER reads as a model of the unnamed provider once its own has gone, and a seat's
    # prompts must not go there.
    is_withdrawn = tariff.was_in_file and tariff.model not in settings.PROVIDERS.models
    if provider.name != tariff.provider or is_withdrawn:
        raise Outage(with_model_named(MODEL_GONE, tariff.model))
    return provider


def with_model_named(trouble: Trouble, model: str) -> Trouble:
    return trouble._replace(reason=f"{trouble.reason} The model that failed is {model}.")


def _payer(seat_id: int | None, coach_id: int | None) -> tuple[int | None, int | None]:
    """A coach who withdraws and enters again carries on with the same shares."""
    return (None, coach_id) if coach_id else (seat_id, None)


def _fill_in(call: ModelCall, price: Price, reading: Reading, seconds: float = 0) -> None:
    """A call that was lost keeps the cost that was set aside."""
    call.ended_at, call.seconds = timezone.now(), seconds
    if reading.lost:
        call.outcome = Outcome.LOST
        return
    call.outcome = Outcome.ANSWERED if reading.answered and not reading.wasted else Outcome.FAILED
    call.input_tokens, call.output_tokens = reading.input_tokens, reading.output_tokens
    call.cached_tokens, call.written_tokens = reading.cached_tokens, reading.written_tokens
    call.cost = price.of_reading(reading)
