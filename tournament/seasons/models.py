"""A season, and its rounds."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse

from tournament.clubs.models import Club
from tournament.jobs.models import Job
from tournament.tables.models import Tournament


class Season(models.Model):
    club = models.ForeignKey(Club, models.PROTECT, related_name="seasons")
    name = models.CharField(max_length=60)
    created_at = models.DateTimeField(auto_now_add=True)
    # Its first round, whose terms the others have.
    pattern = models.OneToOneField(Tournament, models.PROTECT, related_name="+")
    # The first round's budget as the season began, which a raised cap doesn't change.
    budget = models.JSONField(encoder=DjangoJSONEncoder)
    first_start = models.DateTimeField()
    time_zone = models.CharField(max_length=64)
    every_days = models.PositiveSmallIntegerField()
    rounds = models.PositiveSmallIntegerField()
    # By place, first place first.
    points = models.JSONField()
    # How many of a coach's results count. None for all.
    best = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.pk])

    def start_of(self, number: int) -> datetime:
        """At the first round's time on the local clock.

        A time that the clocks skip falls that much later, and one that they repeat, the first time.
        """
        local = self.first_start.astimezone(ZoneInfo(self.time_zone))
        later = local + timedelta(days=self.every_days * (number - 1))
        return self.first_start if number == 1 else later.astimezone(UTC)


class Fixture(Job):
    """One round. The job opens its table, when the round before is due to start."""

    task_name = "open_fixture"

    season = models.ForeignKey(Season, models.PROTECT, related_name="fixtures", db_index=False)
    number = models.PositiveSmallIntegerField()
    # None until it has opened.
    tournament = models.OneToOneField(Tournament, models.PROTECT, null=True, related_name="fixture")

    class Meta(Job.Meta):
        constraints = [models.UniqueConstraint(fields=["season", "number"], name="a_round_once")]

    def __str__(self) -> str:
        return f"Round {self.number} of season {self.season_id}"

    @property
    def whereabouts(self) -> dict[str, int]:
        return {"season": self.season_id}
