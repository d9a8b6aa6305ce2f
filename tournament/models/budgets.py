"""What a table's model may cost, and what it has. Amounts are in microdollars.

This is the operator's bill with the provider. It has nothing to do with the ledger.
"""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from agents.llm.prices import Price
from tournament.models.seats import Seat
from tournament.models.tournaments import Tournament


class Purpose(models.TextChoices):
    NIGHT = "night", "Nights"
    CHAT = "chat", "Chat"
    REHEARSAL = "rehearsal", "Rehearsals"
    TEST = "test", "Test call"


class Budget(models.Model):
    """Only a table on a model has one."""

    tournament = models.OneToOneField(Tournament, models.PROTECT, primary_key=True)
    # Dollars for a million tokens.
    input_price = models.DecimalField(max_digits=11, decimal_places=6)
    cached_input_price = models.DecimalField(max_digits=11, decimal_places=6)
    output_price = models.DecimalField(max_digits=11, decimal_places=6)
    expected = models.PositiveBigIntegerField()
    cap = models.PositiveBigIntegerField()
    # The same for every seat. With the test call, all of them add up to no more than the cap.
    night_share = models.PositiveBigIntegerField()
    chat_share = models.PositiveBigIntegerField()
    rehearsal_share = models.PositiveBigIntegerField()
    # Taken from each chat share, to cover what entrants who left had spent.
    chat_forfeit = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Budget of table {self.pk}"

    @property
    def price(self) -> Price:
        return Price(self.input_price, self.cached_input_price, self.output_price)

    def share(self, purpose: Purpose) -> int:
        return {
            Purpose.NIGHT: self.night_share,
            Purpose.CHAT: self.chat_share - self.chat_forfeit,
            Purpose.REHEARSAL: self.rehearsal_share,
        }[purpose]


class ModelCall(models.Model):
    class Outcome(models.TextChoices):
        # These two cost the most that the call could.
        WAITING = "waiting", "No answer yet"
        LOST = "lost", "Never came back"
        ANSWERED = "answered", "Answered"
        FAILED = "failed", "Failed"

    budget = models.ForeignKey(Budget, models.PROTECT, related_name="calls")
    # None for the test call.
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, related_name="calls")
    purpose = models.CharField(max_length=10, choices=Purpose)
    made_at = models.DateTimeField(auto_now_add=True)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.WAITING)
    input_tokens = models.PositiveIntegerField(default=0)
    cached_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cost = models.PositiveBigIntegerField()
    # Which of the provider's slots it takes while it waits, under its job's lease.
    slot = models.PositiveSmallIntegerField(null=True)
    token = models.UUIDField(null=True)
    held_until = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["slot"], condition=Q(outcome="waiting"), name="one_call_a_slot"
            )
        ]

    def __str__(self) -> str:
        return f"Call {self.pk}"
