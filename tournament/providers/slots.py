"""The line for a provider's slots, which all workers share.

A call is stored as queued, and is sent once it is let through. The window that opened first is
served first, and a table has only one open, so tables take turns. There are three exceptions:

- Chat and probes go first, and some slots are for chat alone.
- A model must leave room for the provider's other models, in case its own calls hang.
- Fewer calls go while the provider says to slow down, or falls behind.
"""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Future
from datetime import datetime
from functools import partial
from threading import Event, Lock, Thread
from typing import Final, NamedTuple

from django.db import connection, transaction
from django.db.models import Count
from django.utils import timezone

from agents.llm.meter import Reading
from agents.llm.provider import Provider
from agents.llm.throttle import Throttle
from arena import codec
from tournament.jobs.routing import LONGEST_LINE
from tournament.providers.models import ProviderLine
from tournament.spending.models import ModelCall, Purpose, Tariff
from tournament.tables.models import IN_PLAY, Seat

Outcome = ModelCall.Outcome

# One slot in this many is never given to a night or a rehearsal.
KEPT_FOR_CHAT: Final = 8
# How soon a slot is noticed that another process has freed.
POLL_SECONDS: Final = 0.1
GO_FIRST: Final = (Purpose.CHAT, Purpose.TEST)

logger = logging.getLogger(__name__)


class Slot(NamedTuple):
    given_at: datetime
    # The provider's calls in the air then, this one included.
    in_the_air: int
    is_throttled: bool


# Resolves to None if the call is taken out of the line.
PendingSlot = Future[Slot | None]


class Queued(NamedTuple):
    pk: int
    model: str
    purpose: str
    due_at: datetime


def is_full(provider: Provider, purpose: Purpose) -> bool:
    """If the line is full, a job comes back later: one backlog must not take every thread."""
    return purpose != Purpose.CHAT and len(_dispatcher_of(provider).pending) >= LONGEST_LINE


def line_up(provider: Provider, calls: Iterable[ModelCall]) -> list[PendingSlot]:
    """Wait for a slot for each of these calls, whose rows must be committed already."""
    pending = {call.pk: PendingSlot() for call in calls}
    dispatcher = _dispatcher_of(provider)
    dispatcher.limit = provider.concurrency
    dispatcher.pending.update(pending)
    dispatcher.nudge.set()
    return list(pending.values())


def note_freed(provider: Provider) -> None:
    if (dispatcher := _dispatcher_of(provider)).pending:
        dispatcher.nudge.set()


def adjust_throttle(provider: Provider, call: ModelCall, slot: Slot, reading: Reading) -> None:
    """Slow down or speed up, by how the call ended. A probe is too small to tell by."""
    if reading.request.is_probe:
        return
    sent_at, now, timeout = slot.given_at.timestamp(), timezone.now().timestamp(), provider.timeout
    change: Callable[..., Throttle]
    if reading.retry_after is not None:
        change = partial(Throttle.after_refusal, retry_after=reading.retry_after)
    elif reading.timed_out:
        answered = ModelCall.objects.answered_since(call.model, slot.given_at)
        answers = list(answered.values_list("seconds", flat=True))
        change = partial(Throttle.after_timeout, timeout=timeout, answers=answers)
    elif reading.answered and slot.is_throttled:
        busy, limit = slot.in_the_air, provider.concurrency
        change = partial(Throttle.after_answer, in_the_air=busy, timeout=timeout, limit=limit)
    else:
        return
    change_throttle(provider.name, partial(change, sent_at=sent_at, now=now))


@transaction.atomic
def change_throttle(provider: str, change: Callable[[Throttle], Throttle]) -> None:
    throttle = _locked_throttle(provider)
    _store_throttle(provider, throttle, change(throttle))


def next_in_line(
    queue: Iterable[Queued],
    in_the_air: Counter[tuple[str, str]],
    *,
    limit: int,
    room: int,
    kept: Mapping[str, int],
) -> list[int]:
    """The calls that may go now. `in_the_air` counts by model and purpose."""
    playing = Counter[str]()
    for (model, purpose), count in in_the_air.items():
        playing[model] += count * (purpose != Purpose.CHAT)
    slots, chosen = _slots_for_play(limit), list[int]()
    for call in sorted(queue, key=lambda one: (one.purpose not in GO_FIRST, one.due_at, one.pk)):
        if len(chosen) >= room:
            break
        if call.purpose != Purpose.CHAT:
            owed = sum(
                max(n - playing[model], 0) for model, n in kept.items() if model != call.model
            )
            if playing.total() + min(owed, slots // 2) >= slots:
                continue
            playing[call.model] += 1
        chosen.append(call.pk)
    return chosen


class _Dispatcher:
    """One thread that asks the database for all of this process's calls to one provider."""

    def __init__(self, provider: str) -> None:
        self.provider = provider
        self.limit = 0
        self.pending: dict[int, PendingSlot] = {}
        self.nudge = Event()
        Thread(target=self._run, name="slots", daemon=True).start()

    def _run(self) -> None:
        while True:
            self.nudge.wait(POLL_SECONDS if self.pending else None)
            self.nudge.clear()
            try:
                verdicts = _let_through(self.provider, self.limit, self.pending.copy().keys())
            except Exception as error:
                logger.warning("The line for a provider could not be read: %s", error)
                verdicts = {}
            finally:
                connection.close()
            for pk, slot in verdicts.items():
                self.pending.pop(pk).set_result(slot)


_dispatchers: dict[str, _Dispatcher] = {}
_dispatchers_lock = Lock()


def _dispatcher_of(provider: Provider) -> _Dispatcher:
    with _dispatchers_lock:
        if provider.name not in _dispatchers:
            _dispatchers[provider.name] = _Dispatcher(provider.name)
        return _dispatchers[provider.name]


def _let_through(provider: str, limit: int, ours: Collection[int]) -> dict[int, Slot | None]:
    """Let through only this process's calls: a dead process's must not be paid for as sent."""
    if not ours:
        return {}
    with transaction.atomic():
        throttle, now = _locked_throttle(provider), timezone.now()
        waiting = ModelCall.objects.queued().filter(provider=provider).values_list(*Queued._fields)
        queue = list(map(Queued._make, waiting))
        in_the_air = _in_the_air(provider)
        before = in_the_air.total()
        room = throttle.room(limit, before, now.timestamp())
        kept = _kept_for_each_model(provider, limit, before + min(room, len(queue))) if room else {}
        chosen = next_in_line(queue, in_the_air, limit=limit, room=room, kept=kept)
        if going := [pk for pk in chosen if pk in ours]:
            going = _mark_as_sent(going)
            started = throttle.after_starting(len(going), now.timestamp())
            _store_throttle(provider, throttle, started)
    gone = dict.fromkeys(set(ours).difference(call.pk for call in queue))
    is_throttled = throttle != Throttle()
    return gone | {pk: Slot(now, n, is_throttled) for n, pk in enumerate(going, start=before + 1)}


def _in_the_air(provider: str) -> Counter[tuple[str, str]]:
    """How many of the provider's calls await a reply, by model and purpose."""
    sent = ModelCall.objects.in_the_air().filter(provider=provider)
    counts = sent.values_list("model", "purpose").annotate(Count("pk"))
    return Counter({(model, purpose): count for model, purpose, count in counts})


def _mark_as_sent(call_ids: list[int]) -> list[int]:
    """The calls that were marked. Any other has just been taken out of the line."""
    marked = ModelCall.objects.queued().filter(pk__in=call_ids).update(outcome=Outcome.WAITING)
    if marked == len(call_ids):
        return call_ids
    return list(ModelCall.objects.in_the_air().filter(pk__in=call_ids).values_list("pk", flat=True))


def _kept_for_each_model(provider: str, limit: int, wanted: int) -> dict[str, int]:
    """The slots kept for each model: an even part, but no more than its seats could use."""
    slots = _slots_for_play(limit)
    if wanted <= slots // 2:
        return {}
    tariffs = Tariff.objects.filter(provider=provider, budget__tournament__phase__in=IN_PLAY)
    if len(models := list(tariffs.order_by().values_list("model", flat=True).distinct())) < 2:
        return {}
    playing = Seat.objects.filter(
        tournament__phase__in=IN_PLAY, out=False, temperament="", disqualified=""
    )
    seats = Counter[str]()
    counts = playing.order_by().values_list("house_model", "tournament__model")
    for house_model, table_model, count in counts.annotate(Count("pk")):
        seats[house_model or table_model] += count
    return {model: min(seats[model], slots // len(models)) for model in models}


def _slots_for_play(limit: int) -> int:
    return limit - limit // KEPT_FOR_CHAT


def _locked_throttle(provider: str) -> Throttle:
    line, _ = ProviderLine.objects.select_for_update().get_or_create(provider=provider)
    return codec.load(Throttle, line.throttle)


def _store_throttle(provider: str, old: Throttle, new: Throttle) -> None:
    if new != old:
        ProviderLine.objects.filter(provider=provider).update(throttle=codec.dump(new))
