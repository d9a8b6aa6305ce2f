"""Sending jobs to the workers. A message may be lost or doubled: the row decides."""

import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial
from typing import Final

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from kombu.exceptions import OperationalError

from tournament.celery import app
from tournament.models import Answer, Decision, Folding, Job, Mail, Reconciliation, Rehearsal

JOB_TYPES: Final[tuple[type[Job], ...]] = (
    Decision,
    Answer,
    Folding,
    Rehearsal,
    Mail,
    Reconciliation,
)
FIRST_RESEND: Final = timedelta(seconds=5)
LONGEST_RESEND: Final = timedelta(seconds=60)

logger = logging.getLogger(__name__)


def start(job: Job, *, at: datetime | None = None) -> None:
    """Store a new job. It is sent now or, by the tick, at the time given."""
    job.send_at = job.held_until = at or timezone.now()
    job.save()
    if at is None:
        send([job])


def send(jobs: Iterable[Job]) -> None:
    """Send each job once this transaction commits, and note when to send it again."""
    now, marked = timezone.now(), []
    for job in jobs:
        wait = min(FIRST_RESEND * 2 ** min(job.sends, 10), LONGEST_RESEND)
        # Conditional, so that of two ticks only one sends.
        unsent = type(job).objects.filter(pk=job.pk, sends=job.sends, done_at=None)
        if unsent.update(sends=F("sends") + 1, send_at=now + wait):
            marked.append(job)
    # A worker that started sooner would not find the row.
    transaction.on_commit(partial(_publish, marked))


def _publish(jobs: Iterable[Job]) -> None:
    try:
        for job in jobs:
            app.send_task(job.task_name, args=[job.pk])
    except OperationalError as error:
        logger.warning("The queue is down, so the tick will send again: %s", error)
