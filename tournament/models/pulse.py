from django.db import models


class Pulse(models.Model):
    """There is one row."""

    # When the tick was last at work, and when it last got to its end.
    at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Pulse at {self.at}"
