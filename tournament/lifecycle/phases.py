"""A table's life: entries, days and nights, and the end."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from arena import codec
from arena.referee import Referee
from tournament.accounts.models import User
from tournament.coaching import frozen_orders
from tournament.coaching.access import by_day
from tournament.coaching.models import Answer
from tournament.common.errors import Refusal
from tournament.cups.models import CupStep
from tournament.jobs import leases, queue
from tournament.lifecycle import admission, house, series
from tournament.money import payouts, refunds
from tournament.money.models import Payment
from tournament.nights import program_moves, windows
from tournament.nights.briefings import OpenWindow
from tournament.nights.models import Window
from tournament.notices import mail, posts
from tournament.notices.models import Post
from tournament.outages import downtime, pauses, retries
from tournament.ratings import rating
from tournament.saved_agents.results import note_earlier_records
from tournament.spending.models import ModelCall
from tournament.tables.history import unfiltered_history
from tournament.tables.locking import LockedTable, lock_tables, table_of
from tournament.tables.matches import current_window, referee_of, terms_of
from tournament.tables.models import Pace, Phase, Seat, Tournament

logger = logging.getLogger(__name__)


def advance(table: LockedTable) -> None:
    """Do whatever is due. With nothing due it does nothing, so anyone may call it."""
    steps = {Phase.OPEN: _start_if_due, Phase.DAY: _dusk_if_due, Phase.NIGHT: _close_if_due}
    while table.phase in steps and not table.paused_by_organizer:
        if not steps[Phase(table.phase)](table):
            return


def finish_window(table: LockedTable, playing: OpenWindow) -> None:
    """Close the runner's window without reading it again, unless a program has yet to move."""
    window = playing.window
    if program_moves.wait_for_programs(table, playing):
        retries.note_success(table, window)
        return
    if not leases.release(window, done_at=timezone.now(), failures=0, failing_since=None):
        return
    retries.note_success(table, window)
    table.match = playing.table.match
    if not table.paused_by_organizer and _close(table, playing) and table.phase == Phase.DAY:
        advance(table)


def is_past_deadline(table: Tournament) -> bool:
    """A pause stops the clock. So does downtime, except at night, which needs no coach."""
    if table.paused_at or table.deadline is None:
        return False
    if table.phase == Phase.NIGHT:
        return table.deadline <= timezone.now()
    return downtime.has_passed(table.deadline)


def takes_entries(table: Tournament) -> bool:
    """A table that is paused before its start is one whose start is due, and keeps failing."""
    return table.phase == Phase.OPEN and not (table.paused_at or is_past_deadline(table))


def start(table: LockedTable) -> None:
    pauses.resume(table)
    # An outage from before the start must not count towards a pause of the first day.
    Answer.objects.filter(seat__tournament=table, done_at=None).update(failing_since=None)
    refunds.lapse_holds(table, Payment.Lapse.CLOSED)
    admission.close_waiting_list(table)
    playing = max(table.seats.count() + table.house_seats, table.seats_needed)
    table.seat_count, table.empty_seats = playing, table.seat_count - playing
    if table.is_cup:
        _enter(table, Phase.HEATS, None)
        queue.start(CupStep(cup=table))
        return
    note_earlier_records(table)
    house.fill_empty_seats(table)
    referee, events = Referee.start(terms_of(table), table.match.seed)
    table.match.opening = [codec.dump(event) for event in events]
    table.match.save()
    windows.store_state(table, referee)
    _begin_day(table, referee)
    mail.announce_start(table)
    posts.announce(table, Post.Occasion.DRAWN)


def cancel(table: LockedTable, why: str) -> None:
    if table.is_cup:
        for heat in lock_tables(table.heats.filter(ended_at=None)):
            cancel(heat, why)
        leases.drop(table.steps.all())
    admission.close_waiting_list(table)
    leases.drop(Window.objects.filter(tournament=table))
    ModelCall.objects.queued().filter(budget=table.pk).delete()
    table.paused_by_organizer = False
    _close_coaching(table)
    refunds.refund_everyone(table)
    table.ending = why
    _end(table, Phase.CANCELLED)


def finish(table: LockedTable, placings: Sequence[Sequence[Seat]]) -> None:
    """For a table or a cup. `placings` are all its seats in tied groups, best first."""
    payouts.place_and_pay(table, placings)
    _end(table, Phase.FINISHED)
    mail.announce_result(table)
    posts.announce(table, Post.Occasion.WON)
    if table.cup_id:
        queue.start(CupStep(cup_id=table.cup_id))


def set_ready(coach: User, table_id: int, *, night: int, ready: bool) -> None:
    """`night` is the one that the coach meant: a late second click must not skip a day."""
    with by_day(coach, table_id) as seat:
        table = table_of(seat)
        if table.pace != Pace.QUICK:
            raise Refusal("At the classic pace, dusk comes at its set time.")
        if table.phase != Phase.DAY or night != table.night:
            raise Refusal("That was for another day. Look at the table, then say so again.")
        seat.ready_for = night if ready else 0
        seat.save(update_fields=["ready_for"])
        advance(table)


def _start_if_due(table: LockedTable) -> bool:
    if takes_entries(table):
        admission.fill_from_waiting_list(table)
    entries = table.seats.count()
    if not (is_past_deadline(table) if table.deadline else entries == table.coach_seats):
        return False
    if table.follows_id and not entries:
        cancel(table, "It opened when the table before it filled, and nobody entered.")
    elif table.house == Tournament.House.NONE and entries < table.seats_needed:
        fewest = table.fewest_seats
        needed = f"the {fewest} seats it needs" if fewest else f"its {table.seat_count} seats"
        cancel(table, f"Only {entries} of {needed} were taken by the start.")
    else:
        start(table)
    return True


def _begin_day(table: LockedTable, referee: Referee) -> None:
    assert referee.window
    table.night, table.counted_from = referee.window.night, timezone.now()
    _enter(table, Phase.DAY, table.day_length)
    mail.plan_reminders(table)


def _dusk_if_due(table: LockedTable) -> bool:
    coaching = table.seats.coached().filter(ready_for__lt=table.night)
    coaching = coaching.exclude(name__in=table.resting)
    if not (is_past_deadline(table) or (table.pace == Pace.QUICK and not coaching.exists())):
        return False
    _close_coaching(table)
    frozen_orders.freeze(table)
    mail.drop_reminders(table)
    _enter(table, Phase.NIGHT, table.night_length)
    windows.open_window(table, referee_of(table))
    return True


def _close_coaching(table: LockedTable) -> None:
    """Drop unfinished chat replies and rehearsals, so that they can't delay dusk."""
    leases.drop_coaching(seat__tournament=table)
    pauses.resume(table)


def _close_if_due(table: LockedTable) -> bool:
    window = current_window(table)
    assert window, "A night always has one window open."
    window.tournament = table
    program_moves.wake_if_all_have_moved(table, window)
    return bool(window.done_at) and _close(table, OpenWindow(window))


def _close(table: LockedTable, playing: OpenWindow) -> bool:
    if windows.ask_again(table, playing):
        return False
    if playing.window.ends_night and table.deadline and not is_past_deadline(table):
        return False

    windows.close_window(table, playing)
    referee = playing.referee
    if referee.window is None or referee.window.night != table.night:
        mail.announce_dawn(table)
        posts.announce(table, Post.Occasion.DAWN)
    if referee.window is None:
        _finish(table, referee)
    elif referee.window.night == table.night:
        windows.open_window(table, referee)
    else:
        _begin_day(table, referee)
    return True


def _finish(table: LockedTable, referee: Referee) -> None:
    table.match.result = referee.result()
    table.match.save(update_fields=["result"])
    seats = {seat.name: seat for seat in table.seats.defer("notes")}
    finish(table, [[seats[name] for name in tied] for tied in table.game.placings(referee.state)])
    if not table.is_practice:
        rating.rate(table, unfiltered_history(table).unfiltered_events_through(table.night))


def _end(table: LockedTable, phase: Phase) -> None:
    table.ended_at = timezone.now()
    _enter(table, phase, None)
    series.open_if_waiting(table)


def _enter(table: LockedTable, phase: Phase, length: timedelta | None) -> None:
    # Counted from now, not from the last deadline, so that a late dawn never shortens the day.
    table.phase, table.deadline = phase, None if length is None else timezone.now() + length
    table.save()
    facts = {"tournament": table.pk, "phase": phase, "night": table.night}
    logger.info("The phase has changed.", extra=facts)
