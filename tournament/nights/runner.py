"""The window runner: one task plays one window.

It claims the window, reads the match once, sets aside every seat's cost, asks all the models at
once, and stores each reply as it comes. Then it closes the window. Whoever takes over after a
crash, or tries again after a failure, asks only for the moves that are missing.
"""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from functools import partial
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import Final

from django.db import OperationalError, connections
from django.utils import timezone

from agents.contract import Reply
from agents.llm import troubles
from agents.llm.agent import ModelAgent
from agents.llm.faults import Outage, OverBudget, OverCap
from tournament.common import logs, metrics
from tournament.jobs import leases
from tournament.nights import windows
from tournament.nights.briefings import OpenWindow
from tournament.nights.models import Window
from tournament.outages import retries
from tournament.providers import probes, slots
from tournament.spending.meter import SeatMeter, provider_of, set_aside
from tournament.spending.models import Purpose, Tariff
from tournament.spending.quotes import most_moves
from tournament.tables.locking import LockedTable, locked_table
from tournament.tables.models import Seat

# How often the runner looks in on seats that have yet to reply.
LOOK_SECONDS: Final = 1
# The seconds between tries at storing a move.
STORE_WAITS: Final = (0, 1, 4)

_WINDOWS: Final = Window.objects.select_related("tournament__match").order_by()

logger = logging.getLogger(__name__)
# Only so many windows compute at once in a process: two, as one is often waiting for the database.
# Without this, tables that share a dusk would all be late together, and again at every window.
_permits: Final = Semaphore(2)


def play_window(window_id: int, finish: Callable[[LockedTable, OpenWindow], None]) -> None:
    """`finish` is called once every bot and model has moved, to move the table on."""
    with leases.claim(_WINDOWS, window_id) as window:
        if window:
            with retries.retried(window), _computing():
                playing = OpenWindow(window)
                Runner(playing).play()
                with locked_table(window.table_id) as table:
                    finish(table, playing)


class Runner:
    """One try at one window. Each model's seat thinks on a thread; this one stores the replies."""

    def __init__(self, playing: OpenWindow) -> None:
        self.playing, self.window, self.table = playing, playing.window, playing.table
        self.replies = SimpleQueue[tuple[SeatMeter, Reply | Exception]]()
        self.failures: list[Exception] = []
        # The seats that have failed, or lost a call, and have no move yet.
        self.troubled: set[SeatMeter] = set()

    def play(self) -> None:
        for seat in self.playing.to_move:
            if bot := seat.bot:
                self._store(seat, bot.decide(self.playing.briefing(seat)))
        if meters := self._meters():
            self._ask(self._probe_doubtful_models(meters))
            self._ask([meter for meter in meters if meter.seat.pk not in self.playing.decisions])

    def _meters(self) -> list[SeatMeter]:
        if not (seats := [seat for seat in self.playing.to_move if seat.model]):
            return []
        tariffs = Tariff.objects.filter(budget=self.table.pk, model__in={s.model for s in seats})
        by_model = {tariff.model: (tariff, provider_of(tariff)) for tariff in tariffs}
        if any(slots.is_full(provider, Purpose.NIGHT) for _, provider in by_model.values()):
            raise leases.PutOff
        to_come = 1 - (self.window.number + 1) / most_moves(self.table)
        meter = partial(SeatMeter, part_to_come=to_come, holds_answers=True)
        return [meter(self.window, seat, Purpose.NIGHT, *by_model[seat.model]) for seat in seats]

    def _probe_doubtful_models(self, meters: Sequence[SeatMeter]) -> list[SeatMeter]:
        """After a failure, probe each model, and pick one seat to move before the others."""
        first = {meter.tariff.model: meter for meter in reversed(meters)}
        in_doubt = first.keys() if self.window.failures else probes.failing_among(first)
        going_first = [meter for model, meter in first.items() if model in in_doubt]
        for meter in going_first:
            with _giving_way():
                meter.check_alive()
        return going_first

    def _ask(self, meters: Sequence[SeatMeter]) -> None:
        """Store a move for each. If any fails, raise its failure once the others are in."""
        if not meters:
            return
        moves = {
            meter: ModelAgent(meter.model, meter.seat.persona).begin(
                self.playing.briefing(meter.seat)
            )
            for meter in meters
        }
        # A seat that is refused here asks again by itself, and may shorten its prompt.
        set_aside([(meter, move.first_request) for meter, move in moves.items()])
        for meter, move in moves.items():
            arguments = (self._think, meter, move.finish)
            Thread(target=copy_context().run, args=arguments, daemon=True).start()

        thinking = set(meters)
        with _giving_way():
            while thinking:
                try:
                    self._attend_to(thinking)
                except Exception as error:
                    # The other replies are being paid for, and the database may be back for them.
                    self.failures.append(error)
                    connections.close_all()
        if any(meter.seat.pk not in self.playing.decisions for meter in meters):
            raise max(self.failures, key=_urgency)

    def _think(self, meter: SeatMeter, finish: Callable[[], Reply]) -> None:
        outcome: Reply | Exception
        try:
            with logs.about(seat=meter.seat.pk):
                outcome = finish()
        except Exception as error:
            outcome = error
        self.replies.put((meter, outcome))
        connections.close_all()

    def _attend_to(self, thinking: set[SeatMeter]) -> None:
        if self.replies.empty():
            # Give the database connection back before the wait for the models.
            connections.close_all()
        try:
            meter, outcome = self.replies.get(timeout=LOOK_SECONDS)
        except Empty:
            for meter in thinking:
                # A seat that is waiting on another must not keep its slot meanwhile.
                meter.settle()
                if meter.timed_out_at and meter not in self.troubled:
                    self._note_trouble(meter, Outage(troubles.SLOW))
            return
        thinking.remove(meter)
        meter.cancel_booking()
        if isinstance(outcome, Reply):
            self.troubled.discard(meter)
            self._store(meter.seat, outcome, meter)
        else:
            self.failures.append(outcome)
            meter.settle()
            if isinstance(outcome, Outage) and not isinstance(outcome, OverCap):
                self._note_trouble(meter, outcome)

    def _note_trouble(self, meter: SeatMeter, outage: Outage) -> None:
        """Note it now, so that the pause needn't wait for calls that are still in the air."""
        self.troubled.add(meter)
        outage.provider = meter.provider
        retries.note_failing(self.window, outage, meter.timed_out_at or timezone.now())

    def _store(self, seat: Seat, reply: Reply, meter: SeatMeter | None = None) -> None:
        with meter.unsettled() if meter else nullcontext() as call:
            is_stored = _with_retries(partial(windows.store_move, self.playing, seat, reply, call))
        if not is_stored:
            raise leases.PutOff
        metrics.MOVES.inc()
        if reply.default:
            metrics.DEFAULTS.labels(reply.default).inc()
        facts = {"seat": seat.pk, "default": reply.default, "retries": reply.retries}
        logger.info("Stored a move.", extra=facts)
        if self.window.failing_since and meter:
            retries.note_progress(self.window, still_failing=bool(self.troubled))


@contextmanager
def _computing() -> Iterator[None]:
    _take_a_permit()
    try:
        yield
    finally:
        _permits.release()


@contextmanager
def _giving_way() -> Iterator[None]:
    """Inside `_computing`: let another window compute while this one waits for a model."""
    _permits.release()
    try:
        yield
    finally:
        _take_a_permit()


def _take_a_permit() -> None:
    if not _permits.acquire(blocking=False):
        connections.close_all()
        _permits.acquire()


def _with_retries(store: Callable[[], bool]) -> bool:
    """Retry storing a paid-for reply through a dropped connection or a quick restart."""
    for seconds in STORE_WAITS:
        try:
            return store()
        except OperationalError as error:
            logger.warning("A move could not be stored yet: %s", error)
            connections.close_all()
            time.sleep(seconds)
    return store()


def _urgency(failure: Exception) -> tuple[bool, bool, float]:
    """Which failure to raise: the cap first, and then the one that asks for the longest wait."""
    wait = failure.retry_after if isinstance(failure, Outage) else 0
    return isinstance(failure, OverBudget | OverCap), not isinstance(failure, leases.PutOff), wait
