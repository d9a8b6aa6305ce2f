"""A night's windows, and the moves that are made in them."""

from django.db import models
from django.db.models import Q

from tournament.jobs.models import Job
from tournament.tables.models import Seat, Tournament


class Window(Job):
    """Its job is done once all moves are in. A night's last window may close later, at dawn."""

    task_name = "play_window"
    pauses = True
    to_table = "tournament"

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
    # When a program's move is late, at an open table. Downtime and pauses move it.
    due_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    # Secrets included: read them only through the arena's filter.
    events = models.JSONField(default=list)
    # The standings just after this window closed.
    standings = models.JSONField(default=list)
    link = models.CharField(max_length=64, blank=True)
    # The players who were asked a second time, because most seats failed in the same way.
    asked_again = models.JSONField(default=list)
    # While it is failing: the reason and the remedy that a pause would give.
    trouble = models.JSONField(null=True)

    class Meta(Job.Meta):
        ordering = ["number"]
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["tournament"], condition=Q(closed_at=None), name="open"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="one_window_a_number")
        ]

    def __str__(self) -> str:
        return f"Night {self.night}, {self.title}"

    @property
    def table_id(self) -> int:
        return self.tournament_id

    @property
    def whereabouts(self) -> dict[str, int]:
        return super().whereabouts | {"window": self.number + 1}


class Decision(models.Model):
    """One seat's move in one window, once it has been made."""

    window = models.ForeignKey(Window, models.PROTECT, related_name="decisions", db_index=False)
    seat = models.ForeignKey(Seat, models.PROTECT, related_name="decisions")
    made_at = models.DateTimeField()
    move = models.JSONField()
    # The agent's new notes, copied to its seat when the window closes. None if they are unchanged.
    notes = models.TextField(null=True)  # noqa: DJ001
    thought = models.TextField(blank=True)
    # The cause, if a fallback stands in for any of the move.
    default = models.CharField(max_length=20, blank=True)
    retries = models.PositiveSmallIntegerField(default=0)
    # The numbers of the frozen orders that the agent says it followed.
    cited = models.JSONField(default=list)
    overruled = models.JSONField(default=list)
    withheld = models.TextField(blank=True)
    # The messages that were not heard whole, and why its prompt was shortened.
    cuts = models.JSONField(default=list)
    squeeze = models.CharField(max_length=10, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["window", "seat"], name="one_decision_a_seat")
        ]

    def __str__(self) -> str:
        return f"Decision {self.pk}"
