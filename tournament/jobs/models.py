"""The base of every row that stands for a piece of background work."""

from typing import ClassVar, Self

from django.db import models
from django.db.models import Q

from tournament.jobs.routing import MAIN_QUEUE
from tournament.tables.models import Seat, Tournament


class Job(models.Model):
    """Work for one Celery task. The row holds its state; a queued message only wakes a worker."""

    task_name: ClassVar[str]
    queue: ClassVar[str] = MAIN_QUEUE
    # The most that one tick sends. The rest wait for the next.
    sends_a_tick: ClassVar[int] = 500
    # If so, one task takes all that a tick sends, and a tick sends them at most once a second.
    is_batched: ClassVar[bool] = False
    # Whether its failing for long enough pauses the table.
    pauses: ClassVar[bool] = False
    # Whether it may still call a model once its table has ended.
    outlives_table: ClassVar[bool] = False
    # The lookup from the job to its table, if it belongs to one.
    to_table: ClassVar[str]

    # When the tick next sends it, unless it is held.
    send_at = models.DateTimeField()
    sends = models.PositiveIntegerField(default=0)
    # Nobody may claim it before then: it isn't open yet, is under a lease, or is backing off.
    held_until = models.DateTimeField()
    # The token of the worker that holds the lease. Only that worker may store the outcome.
    token = models.UUIDField(null=True)
    failures = models.PositiveIntegerField(default=0)
    failing_since = models.DateTimeField(null=True)
    done_at = models.DateTimeField(null=True)

    # Not stored. The cap that the meter last read, which tells whether it was raised in mid-try.
    cap_seen: int | None = None

    objects: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["send_at"], condition=Q(done_at=None), name="%(class)s_unfinished")
        ]

    @classmethod
    def unfinished_at(cls, table: Tournament) -> models.QuerySet[Self]:
        return cls.objects.filter(done_at=None, **{cls.to_table: table})

    @property
    def table_id(self) -> int:
        raise NotImplementedError

    @property
    def whereabouts(self) -> dict[str, int]:
        """The ids that go on this job's log lines."""
        return {"tournament": self.table_id}


class SeatJob(Job):
    to_table = "seat__tournament"

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="%(class)ss")

    class Meta(Job.Meta):
        abstract = True

    @property
    def table_id(self) -> int:
        return self.seat.tournament_id

    @property
    def whereabouts(self) -> dict[str, int]:
        return super().whereabouts | {"seat": self.seat_id}
