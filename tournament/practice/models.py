"""A coach's sparrings."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from tournament.jobs.models import Job
from tournament.jobs.routing import COACHING_QUEUE
from tournament.saved_agents.models import SavedAgent
from tournament.tables.models import Seat


class Sparring(Job):
    """Many matches against the house. Any of them can be played again from `bout`."""

    task_name = "spar"
    queue = COACHING_QUEUE

    coach = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="sparrings")
    # It is of one or the other.
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, related_name="sparrings")
    agent = models.ForeignKey(SavedAgent, models.PROTECT, null=True, related_name="sparrings")
    title = models.CharField(max_length=200)
    asked_at = models.DateTimeField()
    bout = models.JSONField()
    played = models.PositiveIntegerField(default=0)
    # Once it is done: for each match, each side's place and whether it survived the cut.
    outcomes = models.JSONField(default=list)

    class Meta(Job.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["coach"], condition=Q(done_at=None), name="one_sparring_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Sparring {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("sparring", args=[self.pk])

    @property
    def whereabouts(self) -> dict[str, int]:
        return {"sparring": self.pk}
