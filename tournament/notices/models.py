"""The emails and posts that are waiting to be sent, or have been."""

from django.db import models
from django.db.models import Q

from tournament.clubs.models import Announcement, Hook
from tournament.jobs.models import Job, SeatJob
from tournament.tables.models import Seat, Tournament


class Mail(SeatJob):
    """One email about a seat or a table. It is written as it is sent, so it is never stale."""

    class Occasion(models.TextChoices):
        DAWN = "dawn"
        DUSK = "dusk"
        STARTED = "started"
        RESULT = "result"
        NEWS = "news"
        PROMOTED = "promoted"
        MISSED = "missed"
        BARRED = "barred"
        REMOVED = "removed"
        CANCELLED = "cancelled"
        SEATED = "seated"
        LAPSED = "lapsed"
        REVERSED = "reversed"
        OWED = "owed"
        # These go to the organizer.
        UNREFUNDED = "unrefunded"
        PAUSED = "paused"
        DEBTS = "debts"
        # No table has opened after this one, in its series or its season.
        SERIES_END = "series_end"

    task_name = "post"
    # So that a dawn at many tables swamps neither the mail server nor the nights still going.
    sends_a_tick = 10
    is_batched = True

    # An email is about either a seat or a table.
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, related_name="mails")  # type: ignore[assignment]
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True, related_name="mails")
    occasion = models.CharField(max_length=10, choices=Occasion)
    # 0 unless it is about a dawn or a dusk.
    night = models.PositiveSmallIntegerField(default=0)
    # For an email about a pause: a digest of the pause's cause.
    cause = models.CharField(max_length=64, blank=True)
    announcement = models.ForeignKey(
        Announcement, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta(SeatJob.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["seat", "occasion", "night"],
                condition=Q(night__gt=0),
                name="one_mail_a_dawn_or_dusk",
            )
        ]

    def __str__(self) -> str:
        return f"Mail {self.pk}"

    @property
    def its_seat(self) -> Seat:
        """The seat, for an email that is known to be about one."""
        assert self.seat
        return self.seat

    @property
    def table(self) -> Tournament:
        return self.tournament or self.its_seat.tournament

    @property
    def table_id(self) -> int:
        return self.tournament_id or self.its_seat.tournament_id


class Post(Job):
    """One piece of a table's news, for one of its club's hooks. It is written as it is sent."""

    class Occasion(models.TextChoices):
        OPENED = "opened"
        DRAWN = "drawn"
        DAWN = "dawn"
        WON = "won"

    task_name = "post_news"
    to_table = "tournament"
    sends_a_tick = 10

    hook = models.ForeignKey(Hook, models.PROTECT, related_name="posts")
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="+")
    occasion = models.CharField(max_length=10, choices=Occasion)
    night = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"Post {self.pk}"

    @property
    def table_id(self) -> int:
        return self.tournament_id
