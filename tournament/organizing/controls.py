"""What an organizer does to a table once it is launched. Each act is logged in public."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Final

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from arena.text import counted
from nightpact.formats.dollars import fine_dollars
from nightpact.formats.durations import spelled
from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.jobs import queue
from tournament.lifecycle import admission, phases, series
from tournament.organizing.versions import has_changed
from tournament.outages import pauses, retries
from tournament.spending import caps
from tournament.spending.models import Budget
from tournament.spending.quotes import HIGHEST_CAP
from tournament.tables.access import access_organized_table
from tournament.tables.launch_terms import LONGEST_PHASE, SHORTEST_PHASE
from tournament.tables.locking import LockedTable, locked_table, log_act
from tournament.tables.models import IN_PLAY, Phase, Seat, Tournament
from tournament.tables.organizers import has_a_stake, is_organizer, may_be_followed
from tournament.tables.overview import taken_seats

_SEAT_STATES: Final = {
    Seat.State.SEATED: "is seated",
    Seat.State.HELD: "has a seat held, and no payment is recorded for it",
    Seat.State.WAITING: "is on the waiting list",
    Seat.State.MISSED: "is no longer on the waiting list",
    Seat.State.LAPSED: "no longer has that seat held",
    Seat.State.WITHDRAWN: "has withdrawn from that seat",
    Seat.State.REMOVED: "has been removed",
}


@contextmanager
def as_organizer(organizer: User, table_id: int, version: str = "") -> Iterator[LockedTable]:
    """`version` is that of the table as the organizer last saw it."""
    with locked_table(access_organized_table(organizer, table_id).pk) as table:
        if has_changed(table, version):
            raise Refusal(f"Nothing was done, as the table has changed. {where_it_stands(table)}")
        table.acting_organizer = "" if organizer.pk == table.organizer_id else organizer.username
        yield table
        table.acting_organizer = ""
        phases.advance(table)


def start_now(organizer: User, table_id: int, *, version: str = "") -> None:
    with as_organizer(organizer, table_id, version) as table:
        if table.phase != Phase.OPEN:
            raise Refusal("This tournament is no longer waiting to start.")
        if table.house == Tournament.House.NONE and table.seats.count() < table.seats_needed:
            raise Refusal("Some seats are empty, and this table has no house agents to fill them.")
        log_act(table, "Started the tournament.")
        phases.start(table)


def cancel(organizer: User, table_id: int, *, version: str = "") -> None:
    with as_organizer(organizer, table_id, version) as table:
        require_no_stake(organizer, table, "cancel")
        _cancel(table, "Cancelled the tournament.", "The organizer cancelled it.")


def cancel_as_operator(table_id: int) -> None:
    """For a table that is stuck, and whose organizer can't or won't cancel it."""
    with locked_table(table_id) as table:
        _cancel(table, "The site's operator cancelled it.", "The site's operator cancelled it.")


def pause(organizer: User, table_id: int, *, version: str = "") -> None:
    with as_organizer(organizer, table_id, version) as table:
        require_no_stake(organizer, table, "pause")
        # A dusk that is due falls first: a pause must not reopen a day that has ended.
        phases.advance(table)
        if table.phase not in IN_PLAY:
            raise Refusal("Only a tournament in play can be paused.")
        if not table.paused_by_organizer:
            table.paused_at = table.paused_at or timezone.now()
            table.paused_by_organizer = True
            table.pause_reason, table.pause_remedy = "The organizer has paused it.", ""
            table.save()
            log_act(table, "Paused the table.")


def resume(organizer: User, table_id: int, *, version: str = "") -> None:
    """After an outage, this only tries the model again at once."""
    with as_organizer(organizer, table_id, version) as table:
        retries.retry_now(table)
        if table.paused_by_organizer:
            table.paused_by_organizer = False
            pauses.resume(table)
            # That time has been given back, and no later pause may count it again.
            for job_type in queue.TABLE_JOB_TYPES:
                job_type.unfinished_at(table).update(failing_since=None)
            log_act(table, "Resumed the table.")


def extend_day(organizer: User, table_id: int, length: timedelta, *, version: str = "") -> None:
    if not SHORTEST_PHASE <= length <= LONGEST_PHASE:
        raise Refusal(
            f"Add from {spelled(SHORTEST_PHASE)} to {spelled(LONGEST_PHASE)}.", field="length"
        )
    with as_organizer(organizer, table_id, version) as table:
        require_no_stake(organizer, table, "extend")
        if table.phase != Phase.DAY or table.deadline is None or phases.is_past_deadline(table):
            raise Refusal("Only a day that is still running can be extended.")
        table.deadline += length
        table.save()
        log_act(table, f"Extended day {table.night} by {spelled(length)}.")


def remove_entrant(organizer: User, table_id: int, seat_id: int, *, version: str = "") -> None:
    with as_organizer(organizer, table_id) as table:
        if not phases.takes_entries(table):
            raise Refusal("An entrant can be removed only before the start.")
        seat = get_object_or_404(Seat.in_any_state, tournament=table, pk=seat_id)
        if has_changed(seat, version):
            raise Refusal(f"Nothing was done, as that seat has changed. {where_it_stands(seat)}")
        if seat.state not in Seat.ENTERED:
            raise Http404
        admission.remove(table, seat)


def may_repeat(organizer: User, table: Tournament) -> bool:
    return is_organizer(organizer) and may_be_followed(table)


def set_repeats(organizer: User, table_id: int, *, repeats: bool, version: str = "") -> None:
    with as_organizer(organizer, table_id, version) as table:
        if repeats and (table.is_cup or hasattr(table, "fixture")):
            raise Refusal("A cup, or a table of a season, doesn't repeat when it fills.")
        if repeats and not may_repeat(organizer, table):
            raise Refusal("To repeat it, both you and its launcher must be able to launch tables.")
        if repeats:
            admission.close_waiting_list(table)
        if not repeats and series.stop_waiting(table):
            log_act(table, "Stopped the next table of this series from opening.")
        if table.phase == Phase.OPEN and table.repeats != repeats:
            table.repeats = repeats
            cap = series.begin_repeating(table).cap if repeats else 0
            table.save()
            within = f", within {fine_dollars(cap)} for the whole series" if cap else ""
            which = "Another" if repeats else "No other"
            log_act(table, f"{which} table will open when this one fills{within}.")
            series.open_if_full(table)


def raise_cap(organizer: User, table_id: int, cap: int) -> None:
    with as_organizer(organizer, table_id) as table:
        budget = Budget.objects.filter(tournament=table).first()
        if table.is_over or budget is None or not budget.cap:
            raise Refusal("This table has nothing more to pay for.")
        if table.is_cup:
            raise Refusal("Raise the cap of the heat that needs it. The cup's rises by as much.")
        if not is_organizer(organizer):
            raise Refusal("Only one who may launch tables can raise it. Ask the site's operator.")
        if not budget.cap < cap <= HIGHEST_CAP:
            limits = f"above {fine_dollars(budget.cap)}, and at most {fine_dollars(HIGHEST_CAP)}"
            raise Refusal(f"The new cap must be {limits}.", field="cap")
        caps.raise_to(table, budget, cap)
        retries.retry_now(table)
        log_act(table, f"Raised the spending cap to {fine_dollars(cap)}.")


def where_it_stands(subject: Tournament | Seat) -> str:
    """A sentence for an organizer whose page was out of date."""
    if isinstance(subject, Seat):
        return f"{subject.coach} {_SEAT_STATES[Seat.State(subject.state)]}."
    if subject.is_over:
        return f"The tournament is {subject.phase}."
    if subject.phase == Phase.OPEN:
        seated = subject.seats.count()
        held = taken_seats(subject).count() - seated
        return f"It has {counted(seated, 'seat')} taken{f', and {held} held' if held else ''}."
    paused = ", and you have paused it" if subject.paused_by_organizer else ""
    return f"It is now {subject.phase} {subject.night}{paused}."


def _cancel(table: LockedTable, act: str, why: str) -> None:
    if table.is_over:
        raise Refusal("This tournament is already over.")
    if table.cup_id:
        raise Refusal(f"A heat can't be cancelled alone. Its cup is tournament {table.cup_id}.")
    log_act(table, act)
    phases.cancel(table, why)


def require_no_stake(organizer: User, table: Tournament, verb: str) -> None:
    if has_a_stake(table, organizer.pk):
        sits = (table.cup or table).seats.filter(coach=organizer).exists()
        who = "You sit" if sits else "Its launcher, or its club's owner, sits"
        raise Refusal(f"{who} at this table and its prize is cash, so you can't {verb} it.")
