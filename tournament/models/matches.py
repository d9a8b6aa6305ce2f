from django.db import models
from django.db.models import Q

from tournament.models.jobs import Job
from tournament.models.tournaments import Tournament


class Match(models.Model):
    """The referee's secrets."""

    tournament = models.OneToOneField(Tournament, models.PROTECT, primary_key=True)
    seed = models.CharField(max_length=64)
    prompt = models.TextField(blank=True)
    # The events of the start.
    opening = models.JSONField(default=list)
    # The state after the last closed window, which replaying the moves would also give.
    state = models.JSONField(null=True)
    result = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Match at table {self.pk}"


class Window(models.Model):
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="windows")
    # From 0, through the whole match.
    number = models.PositiveIntegerField()
    night = models.PositiveSmallIntegerField()
    round = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=20)
    title = models.CharField(max_length=40)
    actors = models.JSONField()
    ends_night = models.BooleanField()
    opens_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    # Secrets included: read them only through the arena's filter.
    events = models.JSONField(default=list)
    # As they were once it had closed.
    standings = models.JSONField(default=list)
    link = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["number"]
        indexes = [models.Index(fields=["tournament"], condition=Q(closed_at=None), name="open")]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="one_window_a_number")
        ]

    def __str__(self) -> str:
        return f"Night {self.night}, {self.title}"


class Decision(Job):
    """One seat's move in one window."""

    task_name = "decide"
    pauses = True

    window = models.ForeignKey(Window, models.PROTECT, related_name="decisions")
    menu = models.JSONField()
    move = models.JSONField(null=True)
    thought = models.TextField(blank=True)
    # The cause, if a fallback stands in for any of the move.
    default = models.CharField(max_length=20, blank=True)
    retries = models.PositiveSmallIntegerField(default=0)
    # The numbers of the night's frozen orders that it says it followed.
    cited = models.JSONField(default=list)
    overruled = models.JSONField(default=list)
    withheld = models.TextField(blank=True)
    # The messages that were not heard whole, and why its prompt was shortened.
    cuts = models.JSONField(default=list)
    squeeze = models.CharField(max_length=10, blank=True)
    # Its first answer was set aside, since most of the window's seats failed as it did.
    is_asked_again = models.BooleanField(default=False)

    class Meta(Job.Meta):
        constraints = [
            models.UniqueConstraint(fields=["window", "seat"], name="one_decision_a_seat")
        ]

    def __str__(self) -> str:
        return f"Decision {self.pk}"

    @property
    def whereabouts(self) -> dict[str, int]:
        return super().whereabouts | {"window": self.window.number + 1}
