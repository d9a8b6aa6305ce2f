"""A window's wait for its programs' moves.

Nothing holds a thread or a lease meanwhile. The window's job is put off until the moves are due,
and the last move brings it forward. Both happen under the table's lock, so no move is missed.
"""

from datetime import datetime, timedelta
from typing import Final

from django.db.models import QuerySet
from django.utils import timezone

from agents.contract import Cause, Reply
from tournament.jobs import leases, queue
from tournament.nights.briefings import OpenWindow
from tournament.nights.models import Window
from tournament.nights.windows import decision_of
from tournament.outages import downtime
from tournament.tables.locking import LockedTable
from tournament.tables.models import Seat, Tournament

# How soon to look again once the moves are due, but not yet known to be late.
WHILE_UP: Final = timedelta(seconds=1)
WHILE_STOPPED: Final = timedelta(seconds=10)


def is_late(table: Tournament, window: Window) -> bool:
    """A pause stops the clock, and so does downtime."""
    if table.paused_at or not window.due_at or window.due_at > timezone.now():
        return False
    # The deadline is read again after the pulse, so that it includes any time given back.
    return Window.objects.filter(pk=window.pk, due_at__lte=downtime.last_reached()).exists()


def wait_for_programs(table: LockedTable, playing: OpenWindow) -> bool:
    """Put the runner's job off if a program still has time. Otherwise, every move is then in."""
    window = playing.window
    if window.due_at is None or not playing.to_move:
        return False
    # Moves, downtime and disqualifications have all gone on since the runner read the window.
    window.refresh_from_db(fields=["due_at"])
    playing.decisions |= {one.seat_id: one for one in window.decisions.all()}
    if not (missing := playing.to_move):
        return False
    is_awaited = _awaited(table, window).count() == len(missing)
    if is_awaited and is_late(table, window):
        if leases.update(window, failures=0):
            _play_fallbacks(playing)
        return False
    again = _next_look(table, window.due_at) if is_awaited else timezone.now()
    leases.put_off(window, again, failures=0, failing_since=None, trouble=None)
    return True


def wake_if_all_have_moved(table: LockedTable, window: Window) -> None:
    if window.due_at is None or window.opens_at > timezone.now() or _awaited(table, window):
        return
    # A job that is running looks for itself, and one that is failing keeps its back-off.
    resting = Window.objects.filter(pk=window.pk, token=None, failing_since=None, done_at=None)
    if resting.filter(held_until__gt=timezone.now()).update(held_until=timezone.now()):
        queue.send([window])


def _awaited(table: Tournament, window: Window) -> QuerySet[Seat]:
    programs = table.seats.filter(is_program=True, disqualified="", name__in=window.actors)
    return programs.exclude(decisions__window=window).only("pk", "tournament")


def _play_fallbacks(playing: OpenWindow) -> None:
    for seat in playing.to_move:
        reply = Reply(playing.menu(seat).fallback(), notes=seat.notes, default=Cause.LATE)
        playing.decisions[seat.pk] = decision = decision_of(playing.window, seat, reply)
        decision.save()


def _next_look(table: Tournament, due_at: datetime) -> datetime:
    now = timezone.now()
    if due_at > now:
        return due_at
    return now + (WHILE_STOPPED if table.paused_at or downtime.down_for() else WHILE_UP)
