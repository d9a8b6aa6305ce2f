"""A cup's bracket, and the job that moves it on. The cup itself is a `Tournament`."""

from django.db import models

from tournament.jobs.models import Job
from tournament.tables.models import Tournament


class Draw(models.Model):
    """It is stored, so that a running cup keeps its bracket whatever an upgrade would deal."""

    cup = models.OneToOneField(Tournament, models.PROTECT, primary_key=True)
    # Each is a `bracket.Heat`.
    heats = models.JSONField()

    def __str__(self) -> str:
        return f"Draw of cup {self.pk}"


class CupStep(Job):
    """Doing whatever a cup is ready for. One is added at its start, and as each heat ends."""

    task_name = "step_cup"
    to_table = "cup"
    pauses = True

    cup = models.ForeignKey(Tournament, models.PROTECT, related_name="steps")

    def __str__(self) -> str:
        return f"Step {self.pk} of cup {self.cup_id}"

    @property
    def table_id(self) -> int:
        return self.cup_id
