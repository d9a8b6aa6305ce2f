from django.db import models


class Pulse(models.Model):
    """When the tick was last at work. There is one row."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Pulse at {self.at}"
