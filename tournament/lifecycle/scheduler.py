"""The scheduler. Its tick acts on deadlines and sends lost jobs again; beat runs it for ever."""

import logging
from collections.abc import Callable
from copy import copy
from datetime import datetime, timedelta
from itertools import compress
from threading import Event, Thread
from typing import Final, NoReturn

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.errors import GameNotInstalled
from arena.games import GAMES
from tournament.jobs import leases, queue
from tournament.jobs.models import Job
from tournament.lifecycle.phases import advance
from tournament.nights.models import Window
from tournament.outages import downtime, pauses, retries
from tournament.outages.models import Pulse
from tournament.outages.site_check import SiteCheck
from tournament.tables.locking import locked_table
from tournament.tables.models import Phase, Tournament
from tournament.tables.uninstalled import NOT_INSTALLED

# Beat asks this five times a second, and the ORM would take a query for each type.
_HAS_JOBS_TO_SEND: Final = "SELECT " + ", ".join(
    f"EXISTS (SELECT 1 FROM {job_type._meta.db_table}"
    " WHERE done_at IS NULL AND send_at <= %(now)s AND held_until <= %(now)s)"
    for job_type in queue.JOB_TYPES
)

# The tick goes on trying a table that is paused for one of these.
_TRIED_AGAIN: Final = (retries.BROKEN.reason, NOT_INSTALLED.reason)

TICK_SECONDS: Final = 0.2
# A little longer than between two checks, so that a healthy site stores one pulse for each.
LONGEST_BETWEEN_PULSES: Final = timedelta(seconds=1.2)

logger = logging.getLogger(__name__)


def tick(
    pulse: Callable[[], None] = lambda: None,
    has_passed: Callable[[datetime], bool] = lambda deadline: True,
) -> None:
    """Safe to run at any time, and twice at once. It calls `pulse` before each piece of work.

    A start or a dusk that is due waits until `has_passed` knows that the site was up for it.
    """
    pulse()
    for table_id in sorted(_due(has_passed)):
        pulse()
        advance_table(table_id)
    leases.write_off_orphaned_calls()
    retries.pause_failing_tables()
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(_HAS_JOBS_TO_SEND, {"now": connection.ops.adapt_datetimefield_value(now)})
        job_types = list(compress(queue.JOB_TYPES, cursor.fetchone()))
    for job_type in job_types:
        pulse()
        _send(job_type.objects.filter(done_at=None, send_at__lte=now, held_until__lte=now))


def advance_table(table_id: int) -> None:
    """Never raises for a fault in one table, which must not stop the clock of the others."""
    with locked_table(table_id) as table:
        reason = table.pause_reason
        try:
            with transaction.atomic():
                if reason in _TRIED_AGAIN:
                    pauses.resume(table)
                if table.phase == Phase.DAY and not table.has_its_game:
                    raise GameNotInstalled
                advance(table)
        except GameNotInstalled:
            table.refresh_from_db()
            pauses.pause(table, NOT_INSTALLED, timezone.now())
        except Exception:
            if reason != retries.BROKEN.reason:
                logger.exception("Table %s could not advance.", table_id)
                table.refresh_from_db()
                pauses.pause(table, retries.BROKEN, timezone.now())


class Beat:
    """Runs the tick and keeps the pulse. The embedded mode gives it no site check."""

    def __init__(self, check: SiteCheck | None = None) -> None:
        self.check = check
        self._news = check.answered if check else Event()
        self._stored_at: datetime | None = None
        self._reached_at: datetime | None = None
        self._finished_at: datetime | None = None

    def run_for_ever(self) -> NoReturn:
        if self.check:
            Thread(target=self.check.ask_for_ever, name="site check", daemon=True).start()
        while True:
            self.run_once()
            self._news.wait(TICK_SECONDS)

    def run_once(self) -> None:
        try:
            tick(self.pulse, self.has_passed)
            self._finished_at = timezone.now()
        except Exception:
            logger.exception("The tick failed.")
            connection.close()

    def pulse(self) -> None:
        now = timezone.now()
        is_recent = self._stored_at and abs(now - self._stored_at) < LONGEST_BETWEEN_PULSES
        if self._news.is_set() or not is_recent:
            self._news.clear()
            self._store_pulse()

    def has_passed(self, deadline: datetime) -> bool:
        """Whether the site has been reached since a deadline. If not, it is asked at once."""
        if self._reached_at is None or self._reached_at < deadline:
            if self.check:
                self.check.wanted.set()
            else:
                self._store_pulse()
        return self._reached_at is not None and deadline <= self._reached_at

    def _store_pulse(self) -> None:
        last, _ = Pulse.objects.get_or_create(pk=1, defaults={"at": timezone.now()})
        pulse = copy(last)
        reached = self.check.last_reached(pulse) if self.check else timezone.now()
        now = timezone.now()
        # A sign of life that is this old can't end downtime: the site has gone down again since.
        if reached and now - reached <= downtime.SHORTEST_DOWNTIME:
            pulse.at = max(last.at, min(reached, now))
        if self._finished_at:
            pulse.finished_at = max(self._finished_at, last.finished_at or self._finished_at)
        if pulse.at - last.at > downtime.SHORTEST_DOWNTIME:
            with transaction.atomic():
                if is_stored := _replace(last, pulse):
                    downtime.give_back(last.at, pulse.at)
        else:
            is_stored = _replace(last, pulse)
        self._stored_at, self._reached_at = now, pulse.at if is_stored else last.at


def _send(idle: QuerySet[Job]) -> None:
    if not queue.may_send_now(idle.model):
        return
    with transaction.atomic():
        # Of two ticks, only one gets each job.
        ours = idle.select_for_update(skip_locked=True, no_key=True).order_by("send_at", "pk")
        jobs = list(ours.only("sends", "failing_since")[: idle.model.sends_a_tick])
        # These were sent before, and have not come back done or failed.
        unclaimed = [job.pk for job in jobs if job.sends]
        idle.filter(pk__in=unclaimed, failing_since=None).update(failing_since=timezone.now())
        queue.send(jobs)
    if unclaimed:
        retries.pause_if_unattended(idle.model, unclaimed)


def _due(has_passed: Callable[[datetime], bool]) -> set[int]:
    now = timezone.now()
    is_running = Q(paused_at=None) | Q(pause_reason__in=_TRIED_AGAIN)
    by_day = Tournament.objects.filter(is_running, phase__in=(Phase.OPEN, Phase.DAY))
    # The runner closes its window, unless that must wait for dawn or for the organizer.
    waiting = Window.objects.filter(
        Q(ends_night=False) | Q(tournament__deadline=None) | Q(tournament__deadline__lte=now),
        done_at__isnull=False,
        closed_at=None,
        tournament__phase=Phase.NIGHT,
        tournament__paused_by_organizer=False,
    )
    # Nobody can coach without the game, so the day stops when it goes, and runs on when it is back.
    has_game = Q(game_name__in=GAMES)
    has_changed = Q(~has_game, paused_at=None) | Q(has_game, pause_reason=NOT_INSTALLED.reason)
    due = by_day.filter(Q(deadline__lte=now) | Q(has_changed, phase=Phase.DAY))
    table_ids = {
        pk
        for pk, deadline in due.values_list("pk", "deadline")
        # One whose deadline is still ahead is here because its game has gone or come back.
        if deadline and (deadline > now or has_passed(deadline))
    }
    return table_ids.union(waiting.order_by().values_list("tournament", flat=True))


def _replace(last: Pulse, pulse: Pulse) -> bool:
    """Fails if another beat got there first, so that only one gives the time back."""
    ours = {name: getattr(pulse, name) for name in ("at", "finished_at", "answered_at", "address")}
    return bool(Pulse.objects.filter(at=last.at).update(**ours))
