"""Sending jobs to the workers. A message may be lost or doubled: the row decides."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial
from itertools import chain
from typing import Final

from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from tournament.celery import app
from tournament.models import (
    Answer,
    Decision,
    Folding,
    Job,
    Mail,
    Planning,
    Reconciliation,
    Rehearsal,
)

JOB_TYPES: Final[tuple[type[Job], ...]] = (
    Decision,
    Answer,
    Folding,
    Planning,
    Rehearsal,
    Mail,
    Reconciliation,
)
FIRST_RESEND: Final = timedelta(seconds=5)
LONGEST_RESEND: Final = timedelta(seconds=60)

logger = logging.getLogger(__name__)


def start(*jobs: Job, at: datetime | None = None) -> None:
    """Store new jobs of one type. They are sent now or, by the tick, at the time given."""
    for job in jobs:
        job.held_until = at or timezone.now()
        job.sends, job.send_at = (0, at) if at else (1, job.held_until + FIRST_RESEND)
    if jobs:
        type(jobs[0]).objects.bulk_create(jobs)
    if at is None:
        _publish_on_commit(jobs)


def send(jobs: Iterable[Job]) -> None:
    """Send each job once this transaction commits, and note when to send it again."""
    alike: dict[tuple[type[Job], int], list[Job]] = defaultdict(list)
    for job in jobs:
        alike[type(job), job.sends].append(job)
    for (job_type, sends), batch in alike.items():
        again = timezone.now() + min(FIRST_RESEND * 2 ** min(sends, 10), LONGEST_RESEND)
        job_type.objects.filter(pk__in=[job.pk for job in batch]).update(
            sends=sends + 1, send_at=again
        )
    _publish_on_commit(chain(*alike.values()))


def _publish_on_commit(jobs: Iterable[Job]) -> None:
    # A worker that started sooner would not find the row.
    transaction.on_commit(partial(_publish, jobs))


def _publish(jobs: Iterable[Job]) -> None:
    try:
        with app.producer_or_acquire() as producer:
            for job in jobs:
                app.send_task(job.task_name, [job.pk], queue=job.queue, producer=producer)
    except OperationalError as error:
        logger.warning("The queue is down, so the tick will send again: %s", error)
