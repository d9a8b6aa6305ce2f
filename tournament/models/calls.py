from django.db import models

from tournament.models.seats import Seat


class ModelCall(models.Model):
    class Purpose(models.TextChoices):
        NIGHT = "night"
        CHAT = "chat"

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="calls")
    purpose = models.CharField(max_length=10, choices=Purpose)
    ended_at = models.DateTimeField(auto_now_add=True)
    answered = models.BooleanField()
    input_tokens = models.PositiveIntegerField()
    cached_tokens = models.PositiveIntegerField()
    output_tokens = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Call {self.pk}"
