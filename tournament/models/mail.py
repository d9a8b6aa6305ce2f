from django.db import models

from tournament.models.jobs import Job


class Mail(Job):
    """One email about a seat. It is written when it is sent, so it is never out of date."""

    class Occasion(models.TextChoices):
        DAWN = "dawn"
        DUSK = "dusk"
        REMOVED = "removed"
        SEATED = "seated"
        OWED = "owed"
        # This one goes to the organizer.
        UNREFUNDED = "unrefunded"

    task_name = "post"
    # So that a dawn at many tables swamps neither the mail server nor the nights still going.
    sends_a_tick = 2

    occasion = models.CharField(max_length=10, choices=Occasion)
    night = models.PositiveSmallIntegerField()

    class Meta(Job.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["seat", "occasion", "night"], name="one_mail_an_occasion"
            )
        ]

    def __str__(self) -> str:
        return f"Mail {self.pk}"
