"""A worker's claim on a job.

A lease is short, and renewed for as long as its worker lives. So a killed worker's jobs come
free within seconds, however long a call, or the wait for a slot to make it in, may take.
"""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from threading import Thread
from typing import Any, Final, TypeVar
from uuid import UUID, uuid4

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from tournament.coaching.models import Answer, Folding, Planning, Rehearsal
from tournament.common import logs
from tournament.jobs.models import Job
from tournament.jobs.queue import JOB_TYPES
from tournament.providers.models import ModelHealth
from tournament.spending.models import ModelCall

LEASE: Final = timedelta(seconds=settings.LEASE_SECONDS)

logger = logging.getLogger(__name__)

JobT = TypeVar("JobT", bound=Job)
_held: set[UUID] = set()


@contextmanager
def claim(jobs: QuerySet[JobT], job_id: int) -> Iterator[JobT | None]:
    """The job, or None if it is done, not yet open, or someone else's."""
    with claim_all(jobs, [job_id]) as claimed:
        job = claimed[0] if claimed else None
        with logs.about(**job.whereabouts if job else {}):
            yield job


@contextmanager
def claim_all(jobs: QuerySet[JobT], job_ids: Sequence[int]) -> Iterator[list[JobT]]:
    """Claim those of the jobs that are free, under one token. Each is released on its own."""
    now, token = timezone.now(), uuid4()
    free = jobs.model.objects.filter(pk__in=job_ids, done_at=None, held_until__lte=now)
    if not free.update(token=token, held_until=now + LEASE):
        yield []
        return
    _start_renewing()
    _held.add(token)
    try:
        yield list(jobs.filter(pk__in=job_ids, token=token))
    finally:
        _held.discard(token)


def release(job: Job, **changes: object) -> bool:
    """Store the changes and give up the lease. False, storing nothing, if it was lost."""
    return update(job, token=None, **changes)


def put_off(job: Job, until: datetime, **changes: object) -> bool:
    """Release the job unfinished, for the tick to send again at that time."""
    return release(job, held_until=until, send_at=until, sends=0, **changes)


def update(job: Job, **changes: object) -> bool:
    """False, storing nothing, if the lease was lost."""
    return bool(
        type(job).objects.filter(pk=job.pk, token=job.token, done_at=None).update(**changes)
    )


def drop(jobs: QuerySet[JobT], **changes: object) -> None:
    """End the unfinished jobs. A worker that is running one will store nothing."""
    jobs.filter(done_at=None).update(done_at=timezone.now(), token=None, **changes)


def drop_coaching(**whose: object) -> None:
    drop(Answer.objects.filter(**whose), silence=Answer.Silence.DUSK)
    drop(Folding.objects.filter(**whose))
    drop(Planning.objects.filter(**whose))
    drop(Rehearsal.objects.filter(**whose), stopped=Rehearsal.Stop.DUSK)


def renew_leases() -> None:
    if not (tokens := _held.copy()):
        return
    jobs = [job_type.objects.filter(done_at=None) for job_type in JOB_TYPES]
    leased: list[QuerySet[Any]] = [*jobs, ModelCall.objects.unended(), ModelHealth.objects.all()]
    for rows in leased:
        with transaction.atomic():
            # Waiting for a row could deadlock, and a lease outlasts one missed renewal.
            ours = rows.filter(token__in=tokens).select_for_update(skip_locked=True, no_key=True)
            rows.filter(pk__in=ours.values("pk")).update(held_until=timezone.now() + LEASE)


def write_off_orphaned_calls() -> None:
    """End the calls whose workers have died, since nobody else will free their slots."""
    if (orphaned := ModelCall.objects.unended().filter(held_until__lte=timezone.now())).exists():
        _write_off(orphaned)


def free_every_job() -> None:
    """For the embedded mode as it starts: all claims and queued tasks died with the last run."""
    _write_off(ModelCall.objects.unended())
    ModelHealth.objects.update(token=None, held_until=timezone.now())
    for job_type in JOB_TYPES:
        unfinished = job_type.objects.filter(done_at=None)
        waiting = Q(token__isnull=False) | Q(failing_since__isnull=False)
        unfinished.filter(waiting).update(token=None, held_until=timezone.now())
        unfinished.update(sends=0, send_at=F("held_until"))


class PutOff(Exception):
    """Nothing has failed, but the job should give its thread back and come again later."""


def _write_off(calls: QuerySet[ModelCall]) -> None:
    """A call that was sent may have been billed, so it keeps its cost. The rest are deleted."""
    calls.filter(outcome=ModelCall.Outcome.QUEUED).delete()
    sent = calls.filter(outcome=ModelCall.Outcome.WAITING)
    sent.update(outcome=ModelCall.Outcome.LOST, ended_at=timezone.now())


@cache
def _start_renewing() -> None:
    def renew_for_ever() -> None:
        while True:
            time.sleep(LEASE.total_seconds() / 3)
            try:
                renew_leases()
            except Exception as error:
                logger.warning("Leases could not be renewed: %s", error)
            finally:
                connection.close()

    Thread(target=renew_for_ever, name="leases", daemon=True).start()
