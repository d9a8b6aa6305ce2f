"""Where a program's request waits for its turn.

A waiting request holds a thread, but no database connection and none of the web server's places
for work. One thread looks for news for all of a process's waiters, in three queries. A request
that finds no room is answered at once, and told when to ask again.
"""

import logging
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from threading import Event, Lock, Thread
from typing import Final

from django.conf import settings
from django.db import connection
from django.utils import timezone

from tournament.nights.models import Window
from tournament.tables.models import Seat
from tournament.web.working_threads import giving_way

LOOK_SECONDS: Final = 0.25
# Two, so that a program that has restarted needn't wait for its dead request to end.
MOST_FOR_A_SEAT: Final = 2

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Waiter:
    seat_id: int
    news: object
    woken: Event = field(default_factory=Event)


class WaitingRoom:
    def __init__(self) -> None:
        self._waiters: set[Waiter] = set()
        self._lock = Lock()
        self._is_watched = False

    def __len__(self) -> int:
        return len(self._waiters)

    def wait(self, seat_id: int, news: object, seconds: float) -> bool:
        """Until the seat's news is no longer this, or the time is up. False if there is no room."""
        waiter = Waiter(seat_id, news)
        with self._lock:
            for_the_seat = sum(other.seat_id == seat_id for other in self._waiters)
            if len(self) >= settings.WAITING_PROGRAMS or for_the_seat >= MOST_FOR_A_SEAT:
                return False
            self._waiters.add(waiter)
            if not self._is_watched:
                self._is_watched = True
                Thread(target=self._watch, name="waiting room", daemon=True).start()
        try:
            connection.close()
            with giving_way():
                waiter.woken.wait(seconds)
        finally:
            with self._lock:
                self._waiters.remove(waiter)
        return True

    def _watch(self) -> None:
        while waiters := self._still_waiting():
            try:
                news = news_of({waiter.seat_id for waiter in waiters})
            except Exception as error:
                logger.warning("Waiting programs' news could not be read: %s", error)
                news = {}
            finally:
                connection.close()
            for waiter in waiters:
                if news.get(waiter.seat_id) != waiter.news:
                    waiter.woken.set()

    def _still_waiting(self) -> list[Waiter]:
        time.sleep(LOOK_SECONDS)
        with self._lock:
            self._is_watched = bool(self._waiters)
            return list(self._waiters)


def news_of(seat_ids: Collection[int]) -> dict[int, object]:
    """For each seat, a value that changes whenever its program may have something to do."""
    seats = Seat.in_any_state.filter(pk__in=seat_ids).order_by()
    own = ("state", "out", "disqualified", "ready_for", "entry__out", "tournament__cup__phase")
    rows = seats.values_list("pk", "tournament", "entry", "tournament__phase", *own)
    windows = Window.objects.filter(
        tournament__in={table for _, table, *_ in rows},
        closed_at=None,
        opens_at__lte=timezone.now(),
    )
    open_window = dict(windows.order_by().values_list("tournament", "pk"))
    heats = Seat.objects.filter(entry__in={entry or pk for pk, _, entry, *_ in rows})
    latest_heat = dict(heats.values_list("entry", "pk"))
    return {
        pk: (open_window.get(table), latest_heat.get(entry or pk), *facts)
        for pk, table, entry, *facts in rows
    }


room: Final = WaitingRoom()
