"""The platform's faults: a job that fails is tried again, and in the end pauses its table."""

import logging
import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Final

from django.conf import settings
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from agents.llm import troubles
from agents.llm.faults import Outage, OverBudget, OverCap, back_off
from agents.llm.troubles import Trouble
from arena.errors import GameNotInstalled
from tournament.jobs import leases
from tournament.jobs.models import Job
from tournament.jobs.queue import TABLE_JOB_TYPES
from tournament.nights.models import Window
from tournament.outages.pauses import pause, resume
from tournament.providers import probes
from tournament.spending import caps
from tournament.spending.costs import needed_cap
from tournament.spending.meter import with_model_named
from tournament.spending.models import Budget, ModelCall, Purpose
from tournament.tables.locking import LockedTable, locked_table
from tournament.tables.models import Phase, Tournament
from tournament.tables.uninstalled import NOT_INSTALLED

Outcome = ModelCall.Outcome
NO_WORKER: Final = Trouble(
    "No worker is taking this table's work.",
    "Check that the workers are running, and that there are enough of them.",
)
BROKEN: Final = Trouble(
    "The site has hit a fault of its own.", "The worker's log has the details. Please report it."
)
# The wait after a useless reply that was billed. Quick retries would spend the cap in the pause.
AFTER_A_BILLED_FAILURE: Final = timedelta(minutes=10)
# The wait, in timeouts, for a model that answers probes but is too slow for a move.
AFTER_A_LOST_MOVE: Final = 5
# A timeout counts from this much earlier, so that the pause shows within it plus the patience.
LEEWAY: Final = timedelta(seconds=5)
# Raising the cap wakes the job at once. Its tries until then make no call.
WHILE_CAPPED: Final = timedelta(seconds=30)
# In seconds, for a job that found no place in its provider's line.
PUT_OFF: Final = (5, 10)

logger = logging.getLogger(__name__)


@contextmanager
def retried(job: Job) -> Iterator[None]:
    """Whatever goes wrong inside, the job is tried again later and nobody is defaulted."""
    try:
        yield
    except leases.PutOff:
        leases.put_off(job, timezone.now() + timedelta(seconds=random.uniform(*PUT_OFF)))
    except (OverBudget, OverCap) as refusal:
        trouble = refusal.trouble if isinstance(refusal, Outage) else caps.SHARE_SPENT
        if job.pauses:
            _pause_for_the_cap(job, trouble)
        else:
            _try_later(job, Outage(trouble))
    except Outage as outage:
        # The log is the only place for the provider's own words: a server may echo a prompt.
        level = logging.WARNING if outage.said and not job.failures else logging.INFO
        logger.log(level, "%s will be tried again. %s", job, outage)
        _try_later(job, outage)
    except GameNotInstalled:
        _try_later(job, Outage(NOT_INSTALLED))
    except Exception:
        logger.exception("%s failed.", job)
        _try_later(job, Outage(BROKEN))


def pause_if_unattended(job_type: type[Job], unclaimed: list[int]) -> None:
    if not job_type.pauses:
        return
    now = timezone.now()
    overdue = _overdue(job_type.objects.filter(pk__in=unclaimed, done_at=None, held_until__lte=now))
    for table_id in set(overdue.values_list(job_type.to_table, flat=True)):
        with locked_table(table_id) as table:
            if job := (overdue & job_type.unfinished_at(table)).order_by("failing_since").first():
                _pause_if_started(table, NO_WORKER, job.failing_since or now)


def note_failing(window: Window, outage: Outage, at: datetime) -> None:
    """Store the trouble at once, so that the tick can pause the table with calls in the air."""
    if outage.trouble == troubles.SLOW:
        at -= min(LEEWAY, _patience() / 4)
    trouble = list(_as_shown(outage)[:2])
    if not window.failing_since or window.trouble != trouble:
        window.failing_since, window.trouble = window.failing_since or at, trouble
        leases.update(window, failing_since=Coalesce("failing_since", Value(at)), trouble=trouble)


def note_progress(window: Window, *, still_failing: bool) -> None:
    """A window that was failing has stored a move, so its patience starts again."""
    with locked_table(window.table_id) as table:
        since, trouble = (timezone.now(), window.trouble) if still_failing else (None, None)
        if leases.update(window, failures=0, failing_since=since, trouble=trouble):
            note_success(table, window)
    window.failures, window.failing_since, window.trouble = 0, since, trouble


def pause_failing_tables() -> None:
    failing = Window.objects.filter(done_at=None, trouble__isnull=False, tournament__paused_at=None)
    for table_id in _overdue(failing).order_by().values_list("tournament", flat=True):
        with locked_table(table_id) as table:
            if not (window := _overdue(failing).filter(tournament=table).first()):
                continue
            if _is_waiting_its_turn(table, trouble := Trouble(*window.trouble)):
                Window.objects.filter(pk=window.pk).update(failing_since=timezone.now())
            else:
                pause(table, trouble, window.failing_since or timezone.now())


def note_success(table: LockedTable, job: Job) -> None:
    """Once the job's outcome is stored: wake the table's other jobs, and end its pause."""
    if job.failures:
        retry_now(table)
    # A move that was half made may finish during a pause for the cap, and mends nothing.
    if (
        table.paused_at
        and not needed_cap(table)
        and not any(
            _overdue(job_type.unfinished_at(table)).exists()
            for job_type in TABLE_JOB_TYPES
            if job_type.pauses
        )
    ):
        resume(table)


def retry_now(table: LockedTable) -> None:
    """The fault has been mended, so the table's jobs needn't sit out their back-off."""
    now = timezone.now()
    probes.allow_probes(table.all_models)
    for job_type in TABLE_JOB_TYPES:
        waiting = job_type.unfinished_at(table).filter(token=None)
        put_off = Q(failures__gt=0) | Q(failing_since__isnull=False, held_until__gt=now)
        waiting.filter(put_off).update(held_until=now, send_at=now, sends=0)


def _try_later(job: Job, outage: Outage) -> None:
    with locked_table(job.table_id) as table:
        now = timezone.now()
        since, trouble = _failing_since(job), _as_shown(outage)
        if isinstance(job, Window) and _is_waiting_its_turn(table, trouble):
            since = now
        patience_left = since + _patience() - now
        is_overdue = patience_left <= timedelta(0)
        # The throttle deals with a rate limit. A probe would only be one more request.
        is_paced = isinstance(job, Window) and outage.trouble == troubles.BUSY and not is_overdue
        failures = job.failures + (not is_paced)
        wait = timedelta(seconds=back_off(max(failures, 1), outage.retry_after))
        if not (is_overdue or outage.retry_after):
            # Come back as patience runs out, so that the pause isn't shown late.
            wait = min(wait, patience_left)
        elif job.failures:
            wait = max(wait, _wait_after_paying(job, outage))
        _charge_calls_to_the_table(job)
        changes = {"trouble": trouble[:2]} if isinstance(job, Window) else {}
        is_ours = leases.put_off(job, now + wait, failures=failures, failing_since=since, **changes)
        if is_ours and job.pauses and is_overdue:
            _pause_if_started(table, trouble, since)


def _wait_after_paying(job: Job, outage: Outage) -> timedelta:
    moves = _wasted_calls(job).filter(purpose=Purpose.NIGHT)
    if moves.filter(output_tokens__gt=0).exists():
        return AFTER_A_BILLED_FAILURE
    lost = moves.filter(outcome=Outcome.LOST)
    if outage.provider and outage.trouble == troubles.SLOW and lost.exists():
        return timedelta(seconds=AFTER_A_LOST_MOVE * outage.provider.timeout)
    return timedelta(0)


def _pause_for_the_cap(job: Job, trouble: Trouble) -> None:
    """Pause at once, since waiting can't help. The model hasn't failed, so it isn't probed."""
    with locked_table(job.table_id) as table:
        now = timezone.now()
        since = _failing_since(job)
        was_raised = not Budget.objects.filter(tournament=table, cap=job.cap_seen or 0).exists()
        again = now if was_raised else now + WHILE_CAPPED
        _charge_calls_to_the_table(job)
        is_ours = leases.put_off(job, again, failing_since=since)
        if is_ours and not was_raised:
            _pause_if_started(table, caps.stop_calls(table, trouble), since)


def _pause_if_started(table: LockedTable, trouble: Trouble, since: datetime) -> None:
    """A coach's chat that fails before the start must not close entries, or hold the start up."""
    if table.phase != Phase.OPEN:
        pause(table, trouble, since)


def _failing_since(job: Job) -> datetime:
    """Read again under the table's lock: downtime or a pause may have moved it during the try."""
    stored = type(job).objects.filter(pk=job.pk).values_list("failing_since", flat=True).first()
    return stored or timezone.now()


def _is_waiting_its_turn(table: Tournament, trouble: Trouble) -> bool:
    """A rate limit is no outage while the model is answering others."""
    return any(
        ModelCall.objects.answered_since(model, timezone.now() - _patience()).exists()
        for model in table.all_models
        if trouble.reason == with_model_named(troubles.BUSY, model).reason
    )


def _wasted_calls(job: Job) -> QuerySet[ModelCall]:
    """The calls of a try that has failed, except those whose moves were stored."""
    calls = ModelCall.objects.filter(budget=job.table_id, token=job.token)
    return calls.exclude(seat__decisions__window=job) if isinstance(job, Window) else calls


def _charge_calls_to_the_table(job: Job) -> None:
    """Charge a failed try's calls to the table, and not to their seats' shares."""
    _wasted_calls(job).filter(outcome=Outcome.ANSWERED).update(outcome=Outcome.FAILED)


def _as_shown(outage: Outage) -> Trouble:
    if not outage.provider:
        return outage.trouble
    return with_model_named(outage.reworded, outage.provider.full_name)


def _overdue(jobs: QuerySet[leases.JobT]) -> QuerySet[leases.JobT]:
    return jobs.filter(failing_since__lte=timezone.now() - _patience())


def _patience() -> timedelta:
    return timedelta(seconds=settings.PROVIDERS.patience)
