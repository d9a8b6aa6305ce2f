"""The site's downtime: no deadline passes during it, and tables get the lost time back."""

import logging
from datetime import UTC, datetime, timedelta
from typing import Final

from django.db.models import F, Q, Value
from django.db.models.functions import Least
from django.utils import dateformat, timezone

from nightpact.formats.durations import spelled
from tournament.jobs.queue import TABLE_JOB_TYPES
from tournament.money.models import Payment
from tournament.notices.models import Mail
from tournament.outages.models import Pulse
from tournament.payments.methods import processor_named
from tournament.tables.locking import LockedTable, lock_tables
from tournament.tables.models import IN_PLAY, Act, Phase, Seat, Tournament

# A shorter gap in the pulse is put down to a busy machine, and not to downtime.
SHORTEST_DOWNTIME: Final = timedelta(seconds=5)

# A dusk that moves by less is not worth a second email.
WORTH_A_REMINDER: Final = timedelta(minutes=5)

logger = logging.getLogger(__name__)


def last_reached() -> datetime:
    """When the whole site was last known to be up. Until beat first runs, it is taken to be."""
    return Pulse.objects.values_list("at", flat=True).first() or timezone.now()


def down_for() -> timedelta:
    """The downtime that is yet to be given back; nothing while the site is up."""
    reached = last_reached()
    silence = timezone.now() - reached
    return silence if silence > SHORTEST_DOWNTIME else timedelta()


def has_passed(deadline: datetime) -> bool:
    """A deadline passes only once the site is known to have been up at or after that time."""
    return deadline <= timezone.now() and deadline <= last_reached()


def hold_has_ended(payment: Payment) -> bool:
    """No lock is needed: the hold is read after the pulse, so it includes any time given back."""
    return Payment.objects.filter(pk=payment.pk, hold_ends_at__lte=last_reached()).exists()


def discount_pause(table: LockedTable, paused_at: datetime) -> None:
    """A pause that ends now gives its own time back, so downtime within it is not owed again."""
    now = timezone.now()
    owed_from = _owed_from(table, last_reached())
    table.counted_from = now - max(paused_at - owed_from, timedelta())


def give_back(since: datetime, until: datetime) -> None:
    """Lengthen days, programs' turns and holds on seats, and put off starts that were missed."""
    holds = Payment.objects.filter(seat__state=Seat.State.HELD, hold_ends_at__gt=since)
    tables = Tournament.objects.filter(
        # A night may reach its dawn while this waits for its lock.
        Q(phase__in=IN_PLAY)
        | Q(phase=Phase.OPEN, deadline__range=(since, until))
        | Q(pk__in=holds.values("seat__tournament"))
    )
    news, acts = f"The site was down {_span(since, until)}.", []
    for table in lock_tables(tables):
        if table.phase == Phase.OPEN:
            held = list(holds.filter(seat__tournament=table))
            given_back = _put_off_start(table, since, until)
            given_back += _extend_holds(table, held, since, until)
        else:
            given_back = _extend_day(table, since, until)
            if lost := extend_move_time(table, since, min(until, table.paused_at or until)):
                given_back.append(f"Programs were given {spelled(lost)} more to move.")
        if given_back:
            acts.append(Act(tournament=table, text=" ".join([news, *given_back])))
    Act.objects.bulk_create(acts)
    for job_type in TABLE_JOB_TYPES:
        # A pause is dated from the first failure, and would give the same time back again.
        failing = job_type.objects.filter(done_at=None, failing_since__lt=until)
        failing.filter(**{f"{job_type.to_table}__paused_at": None}).update(
            failing_since=Least(F("failing_since") + (until - since), Value(until))
        )
    logger.warning("%s Tables that were given time back: %d.", news, len(acts))


def extend_move_time(table: LockedTable, since: datetime, until: datetime) -> timedelta:
    """Give the open window's programs back what they lost of this span, and say how much."""
    if not table.allows_programs:
        return timedelta()
    window = table.windows.filter(done_at=None, due_at__gt=since).first()
    lost = max(until - max(since, window.opens_at), timedelta()) if window else timedelta()
    if window and lost:
        table.windows.filter(pk=window.pk).update(due_at=F("due_at") + lost)
    return lost


def _extend_day(table: LockedTable, since: datetime, until: datetime) -> list[str]:
    if table.phase != Phase.DAY or table.deadline is None or table.deadline <= since:
        return []
    lost = min(until, table.paused_at or until) - _owed_from(table, since)
    if lost <= timedelta():
        return []
    table.deadline += lost
    table.save(update_fields=["deadline"])
    if lost >= WORTH_A_REMINDER:
        _remind_again(table, until)
    return [f"Day {table.night} was made {spelled(lost)} longer."]


def _remind_again(table: LockedTable, at: datetime) -> None:
    """Send the dusk reminders again, since those already sent name the wrong time."""
    reminders = Mail.objects.filter(
        seat__tournament=table, occasion=Mail.Occasion.DUSK, night=table.night
    )
    reminders.exclude(done_at=None).update(done_at=None, send_at=at, held_until=at, sends=0)


def _put_off_start(table: LockedTable, since: datetime, until: datetime) -> list[str]:
    if table.deadline is None or not since < table.deadline <= until:
        return []
    lost = until - max(since, table.created_at)
    table.deadline += lost
    table.save(update_fields=["deadline"])
    return [f"The start was put off by {spelled(lost)}."]


def _extend_holds(
    table: LockedTable, payments: list[Payment], since: datetime, until: datetime
) -> list[str]:
    processor, most = processor_named(table.payment_method), timedelta()
    for payment in payments:
        assert payment.hold_ends_at
        lost = until - since
        if processor:
            # The seat may have been taken while only beat was down.
            lost = min(lost, until + processor.hold - payment.hold_ends_at)
        if lost > timedelta():
            payment.hold_ends_at += lost
            payment.save(update_fields=["hold_ends_at"])
            most = max(most, lost)
    return [f"Held seats were given up to {spelled(most)} more to pay."] if most else []


def _owed_from(table: Tournament, since: datetime) -> datetime:
    return max(since, table.counted_from or since)


def _span(since: datetime, until: datetime) -> str:
    start, end = (dateformat.format(at.astimezone(UTC), "j M, H:i:s") for at in (since, until))
    return f"for {spelled(until - since)}, from {start} to {end} UTC"
