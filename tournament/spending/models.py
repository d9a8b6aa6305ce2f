"""A table's limits on its model bill, and its spending so far. Amounts are in microdollars.

This is the operator's bill with the providers. It has nothing to do with the ledger.
"""

from datetime import datetime
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from agents.llm.prices import Price
from tournament.tables.models import Seat, Tournament


class Purpose(models.TextChoices):
    NIGHT = "night", "Nights"
    CHAT = "chat", "Chat"
    REHEARSAL = "rehearsal", "Rehearsals"
    TEST = "test", "Test call"


class Budget(models.Model):
    """A table's spending cap, and each coach's shares of it. A table of bots has none."""

    tournament = models.OneToOneField(Tournament, models.PROTECT, primary_key=True)
    expected = models.PositiveBigIntegerField()
    cap = models.PositiveBigIntegerField()
    # For each coach. With the nights' shares and the test calls, they add up to the cap at most.
    chat_share = models.PositiveBigIntegerField()
    rehearsal_share = models.PositiveBigIntegerField()
    # Only for a cup: the cap that a heat gets for each of its seats.
    cap_a_seat = models.PositiveBigIntegerField(default=0)
    # From a pause for the cap until it is raised: what would finish the match. No call is made.
    needed_cap = models.PositiveBigIntegerField(null=True)

    def __str__(self) -> str:
        return f"Budget of table {self.pk}"

    @property
    def tariff(self) -> "Tariff":
        """The tariff of the model that the coaches' agents play on."""
        return self.tariffs.get(model=self.tournament.model)


class Tariff(models.Model):
    """One of a table's models, as it was at the launch. Later settings don't change its price."""

    budget = models.ForeignKey(Budget, models.PROTECT, related_name="tariffs", db_index=False)
    model = models.CharField(max_length=200)
    # Empty for the one that OPENAI_BASE_URL describes.
    provider = models.CharField(max_length=200, blank=True)
    # Whether the providers file listed it. Then taking it out of the file stops its use.
    was_in_file = models.BooleanField(default=False)
    # Dollars for a million tokens.
    input_price = models.DecimalField(max_digits=11, decimal_places=6)
    cached_input_price = models.DecimalField(max_digits=11, decimal_places=6)
    cache_write_price = models.DecimalField(max_digits=13, decimal_places=8)
    output_price = models.DecimalField(max_digits=11, decimal_places=6)
    # For each seat on this model.
    night_share = models.PositiveBigIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["budget", "model"], name="one_tariff_a_model")
        ]

    def __str__(self) -> str:
        return self.model

    @property
    def price(self) -> Price:
        return Price(
            self.input_price, self.cached_input_price, self.output_price, self.cache_write_price
        )

    def share(self, purpose: Purpose) -> int:
        """What one seat on this model may spend."""
        return {
            Purpose.NIGHT: self.night_share,
            Purpose.CHAT: self.budget.chat_share,
            Purpose.REHEARSAL: self.budget.rehearsal_share,
        }[purpose]


class ModelCallQuerySet(models.QuerySet["ModelCall"]):
    def unended(self) -> Self:
        return self.filter(ended_at=None)

    def queued(self) -> Self:
        return self.unended().filter(outcome=ModelCall.Outcome.QUEUED)

    def in_the_air(self) -> Self:
        return self.unended().filter(outcome=ModelCall.Outcome.WAITING)

    def answered_since(self, model: str, since: datetime) -> Self:
        """At any table. Probes don't count: a model may answer those and nothing else."""
        calls = self.filter(model=model, ended_at__gte=since, outcome=ModelCall.Outcome.ANSWERED)
        return calls.exclude(purpose=Purpose.TEST)


class ModelCall(models.Model):
    class Outcome(models.TextChoices):
        # In these three, `cost` is the most that the call could cost.
        QUEUED = "queued", "Not sent yet"
        WAITING = "waiting", "No answer yet"
        LOST = "lost", "Never came back"
        ANSWERED = "answered", "Answered"
        FAILED = "failed", "Failed"

    # The fields that are filled in when the call ends.
    SETTLED = (
        "outcome",
        "ended_at",
        "seconds",
        "input_tokens",
        "cached_tokens",
        "written_tokens",
        "output_tokens",
        "cost",
    )

    budget = models.ForeignKey(Budget, models.PROTECT, related_name="calls")
    # The names of the model and its provider, as in the tariff.
    model = models.CharField(max_length=200)
    provider = models.CharField(max_length=200, blank=True)
    # None for a test call before the start.
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, related_name="calls")
    # For a screening call: the coach whose agent's name and persona were screened.
    entrant = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    purpose = models.CharField(max_length=10, choices=Purpose)
    made_at = models.DateTimeField(auto_now_add=True)
    # Sets the call's place in its provider's line. A move's calls use their window's opening time.
    due_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, db_index=True)
    # How long the provider took, without the wait for a slot.
    seconds = models.FloatField(default=0)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.QUEUED)
    input_tokens = models.PositiveIntegerField(default=0)
    cached_tokens = models.PositiveIntegerField(default=0)
    written_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cost = models.PositiveBigIntegerField()
    # The lease of the job that made the call. If it lapses, the call is written off.
    token = models.UUIDField(null=True)
    held_until = models.DateTimeField(default=timezone.now)

    objects = ModelCallQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Call {self.pk}"
