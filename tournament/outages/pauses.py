"""Pausing a table for a fault, telling its organizer, and giving the time back."""

import logging
from datetime import datetime, timedelta
from functools import partial
from typing import Final

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agents.llm.troubles import Trouble
from arena.chain import digest_of
from tournament.jobs import queue
from tournament.notices.models import Mail
from tournament.outages import downtime
from tournament.spending.models import Budget
from tournament.tables.locking import LockedTable
from tournament.tables.models import Phase, Tournament

logger = logging.getLogger(__name__)

# A table that keeps pausing for one cause is emailed about no more often than this.
BETWEEN_ALERTS: Final = timedelta(hours=12)


def pause(table: LockedTable, trouble: Trouble, since: datetime) -> None:
    is_known = (table.pause_reason, table.pause_remedy) == (trouble.reason, trouble.remedy)
    if is_known or table.is_over or table.paused_by_organizer:
        return
    logger.warning("Table %s is paused. %s %s", table.pk, trouble.reason, trouble.remedy)
    table.paused_at = table.paused_at or since
    table.pause_reason, table.pause_remedy = trouble.reason, trouble.remedy
    table.save()
    alert_to_pause(table)


def resume(table: LockedTable) -> None:
    if table.paused_at is None or table.paused_by_organizer:
        return
    # Only a day is lengthened. After a paused night, the next day has its full length anyway.
    if table.phase == Phase.DAY and table.deadline:
        table.deadline += timezone.now() - table.paused_at
        downtime.discount_pause(table, table.paused_at)
    downtime.extend_move_time(table, table.paused_at, timezone.now())
    # The tick resumes a broken table to try it, and rolls that back if it is still broken.
    transaction.on_commit(partial(logger.info, "Table %s has resumed.", table.pk))
    table.paused_at, table.pause_reason, table.pause_remedy = None, "", ""
    table.save()


def alert_to_pause(table: LockedTable) -> None:
    alert = {"tournament": table, "occasion": Mail.Occasion.PAUSED, "cause": _pause_cause(table)}
    is_recent = Q(done_at=None) | Q(done_at__gt=timezone.now() - BETWEEN_ALERTS)
    if not Mail.objects.filter(is_recent, **alert).exists():
        queue.start(Mail(**alert))


def drop_if_resumed(table: LockedTable, alert: Mail) -> bool:
    """Delete the alert if its pause is over, so that the next pause gets an alert of its own."""
    if table.paused_at and _pause_cause(table) == alert.cause:
        return False
    alert.delete()
    return True


def _pause_cause(table: Tournament) -> str:
    """The cap is part of the cause, so that reaching a raised cap sends another email."""
    cap = Budget.objects.filter(tournament=table).values_list("cap", flat=True).first()
    return digest_of(f"{cap} {table.pause_reason}")
