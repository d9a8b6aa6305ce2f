"""The tick: act on every deadline that is due, and send again whatever was lost."""

import logging
from typing import Final

from django.utils import timezone

from tournament.models import Tournament
from tournament.services import outages, queue
from tournament.services.locking import locked_table
from tournament.services.phases import advance

# The rest waits for the next tick.
MOST_SENDS: Final = 2_000

logger = logging.getLogger(__name__)


def tick() -> None:
    """Safe to run at any time, and twice at once."""
    due = Tournament.objects.filter(deadline__lte=timezone.now(), paused_at=None)
    for table_id in list(due.values_list("pk", flat=True)):
        try:
            with locked_table(table_id) as table:
                advance(table)
        except Exception:
            # One broken table must not stop the clock of all the others.
            logger.exception("Table %s could not advance.", table_id)

    for job_type in queue.JOB_TYPES:
        now = timezone.now()
        idle = job_type.objects.filter(done_at=None, send_at__lte=now, held_until__lte=now)
        jobs = list(idle.order_by("send_at")[:MOST_SENDS])
        for job in jobs:
            if job.sends:
                outages.note_unclaimed(job)
        queue.send(jobs)
