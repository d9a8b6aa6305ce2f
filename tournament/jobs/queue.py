"""Sending jobs to the workers. A message may be lost or doubled, so a job's row holds its state."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, groupby
from typing import Final

from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from tournament.coaching.models import Answer, Folding, Planning, PostMortem, Rehearsal
from tournament.cups.models import CupStep
from tournament.jobs.celery import app
from tournament.jobs.models import Job
from tournament.money.models import Reconciliation
from tournament.nights.models import Window
from tournament.notices.models import Mail, Post
from tournament.practice.models import Sparring
from tournament.seasons.models import Fixture

TABLE_JOB_TYPES: Final[tuple[type[Job], ...]] = (
    Window,
    Answer,
    Folding,
    Planning,
    Rehearsal,
    PostMortem,
    Mail,
    Post,
    Reconciliation,
    CupStep,
)
JOB_TYPES: Final[tuple[type[Job], ...]] = (*TABLE_JOB_TYPES, Sparring, Fixture)
FIRST_RESEND: Final = timedelta(seconds=5)
LONGEST_RESEND: Final = timedelta(seconds=60)
BETWEEN_BATCHES: Final = timedelta(seconds=1)

logger = logging.getLogger(__name__)
_last_batches: dict[type[Job], datetime] = {}


def start(*jobs: Job, at: datetime | None = None) -> None:
    """Store new jobs of one type. They are sent now or, by the tick, at the time given."""
    for job in jobs:
        job.held_until = at or timezone.now()
        job.sends, job.send_at = (0, at) if at else (1, job.held_until + FIRST_RESEND)
    if jobs:
        type(jobs[0]).objects.bulk_create(jobs)
    if at is None:
        _publish_on_commit(jobs)


def may_send_now(job_type: type[Job]) -> bool:
    """For the tick. A yes for a batched type starts the wait until its next batch."""
    now, last = timezone.now(), _last_batches.get(job_type)
    if last and abs(now - last) < BETWEEN_BATCHES:
        return False
    if job_type.is_batched:
        _last_batches[job_type] = now
    return True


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
            for kind, alike in groupby(jobs, lambda job: job.__class__):
                ids = [job.pk for job in alike]
                for batch in [ids] if kind.is_batched else [[pk] for pk in ids]:
                    app.send_task(kind.task_name, batch, queue=kind.queue, producer=producer)
    except OperationalError as error:
        logger.warning("The queue is down, so the tick will send again: %s", error)
