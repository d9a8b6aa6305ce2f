"""What a coach tells their agent, and what the agent makes of it."""

from django.db import models
from django.db.models import Max, Q
from django.urls import reverse

from arena.chain import digest_of
from tournament.jobs.models import SeatJob
from tournament.jobs.routing import COACHING_QUEUE
from tournament.tables.models import Seat


class Message(models.Model):
    """What a coach told their agent."""

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="messages")
    # The night that it was sent ahead of.
    day = models.PositiveSmallIntegerField()
    text = models.TextField()
    sent_at = models.DateTimeField()
    # Whatever orders it holds have been taken from it.
    folded = models.BooleanField(default=False)
    # The red lines that the agent took it to mean. They bind nothing until the coach draws them.
    offered_lines = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["seat", "sent_at"], name="messages_by_time"),
            models.Index(fields=["seat"], condition=Q(folded=False), name="messages_to_fold"),
        ]

    def __str__(self) -> str:
        return f"Message {self.pk}"


class Answer(SeatJob):
    """The agent's reply to a message, and to any before it that had none."""

    class Silence(models.TextChoices):
        DUSK = "dusk", "Coaching closed before your agent could answer."
        FAILED = "failed", "The model gave no usable answer to this."
        BUDGET = "budget", "Your seat's share for chat is spent, so replies have stopped."
        EARLY = "early", "Your agent can reply once the match has started."

    task_name = "answer"
    queue = COACHING_QUEUE
    pauses = True

    message = models.OneToOneField(Message, models.PROTECT, related_name="answer")
    text = models.TextField(blank=True)
    # Why there is no text.
    silence = models.CharField(max_length=10, choices=Silence, blank=True)

    class Meta(SeatJob.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["seat"], condition=Q(done_at=None), name="one_answer_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Answer {self.pk}"


class Order(models.Model):
    """One of a coach's standing orders. The later on the list, the more it counts."""

    class State(models.TextChoices):
        STANDING = "standing"
        NO_ROOM = "no_room", "It didn't fit."
        WITHDRAWN = "withdrawn", "Your agent took a later message to replace it."
        DELETED = "deleted"

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="orders")
    # None if the coach wrote it directly, or it came with a saved agent.
    message = models.ForeignKey(Message, models.PROTECT, null=True, related_name="orders")
    text = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.STANDING)
    # Only the coach can take a pinned order off the list.
    pinned = models.BooleanField(default=False)
    rank = models.PositiveIntegerField()
    # The id of the seat's latest message when the coach themselves last put it on the list or took
    # it off. No message up to that one can undo what they did, however late it is read.
    changed_after = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["rank"]

    def __str__(self) -> str:
        return f"Order {self.pk}"


class Folding(SeatJob):
    """The agent reading its coach's new messages for orders."""

    task_name = "fold"
    queue = COACHING_QUEUE

    class Meta(SeatJob.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["seat"], condition=Q(done_at=None), name="one_folding_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Folding {self.pk}"


class FrozenOrders(models.Model):
    """What an agent took into one night."""

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="frozen_orders")
    night = models.PositiveSmallIntegerField()
    coaching = models.JSONField()
    # The agent's notes at dusk. They may repeat what its coach once said.
    notes = models.TextField(blank=True)
    # The text whose digest goes into the chain. Only the coach is shown it.
    sealed = models.TextField(blank=True)

    class Meta:
        ordering = ["night"]
        constraints = [
            models.UniqueConstraint(fields=["seat", "night"], name="frozen_once_a_night")
        ]

    def __str__(self) -> str:
        return f"Orders for night {self.night}"

    @property
    def digest(self) -> str:
        return digest_of(self.sealed)


class NightPlan(models.Model):
    """What an agent and its coach have agreed for one night."""

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="plans")
    night = models.PositiveSmallIntegerField()
    text = models.TextField(blank=True)
    # Lines that are off the plan, though the coach didn't delete them. Only the coach sees them.
    set_aside = models.JSONField(default=list)
    # For each line that the agent proposed, the id of the message that it was answering.
    sources = models.JSONField(default=dict)
    # The id of the seat's latest message when the coach last changed the plan. Replies up to that
    # one are never read again, since they may repeat what the coach took out.
    edited_after = models.PositiveBigIntegerField(default=0)
    # The latest orders to leave the list today, which a reply that is accepted later may echo.
    removed_orders = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "night"], name="one_plan_a_night")]

    def __str__(self) -> str:
        return f"Plan for night {self.night}"

    @property
    def lines(self) -> list[str]:
        return [line for line in self.text.split("\n") if line.strip()]


class Planning(SeatJob):
    """The agent reading one message of its coach's for what it accepts."""

    task_name = "plan"
    queue = COACHING_QUEUE

    message = models.ForeignKey(Message, models.PROTECT, related_name="+")

    class Meta(SeatJob.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["seat"], condition=Q(done_at=None), name="one_planning_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Planning {self.pk}"


class Rehearsal(SeatJob):
    """One practice night. All of it is in this row, so it can touch nothing real.

    Its task plays one window and sends the job again.
    """

    class Stop(models.TextChoices):
        DUSK = "dusk", "Coaching closed before it ended, so it doesn't count."
        BUDGET = "budget", "Your seat's share for rehearsals is spent."

    task_name = "rehearse"
    queue = COACHING_QUEUE

    night = models.PositiveSmallIntegerField()
    # A seed of the rehearsal's own, which says nothing about the real match.
    seed = models.CharField(max_length=64)
    # What the coach could see as it began.
    players = models.JSONField()
    memory = models.JSONField(null=True)
    standings = models.JSONField(default=list)
    coaching = models.JSONField()
    temperament = models.CharField(max_length=20, blank=True)
    # The bots that play the rivals. Empty for the house's.
    rivals = models.JSONField(default=list)
    # A message that the coach had typed and not sent. It is tried here, and is no real order.
    draft = models.TextField(blank=True)
    # The agent's copy of its notes, which the real night never sees.
    notes = models.TextField(blank=True)
    # For each window so far: its title, all the moves, the agent's reply and the events it saw.
    windows = models.JSONField(default=list)
    stopped = models.CharField(max_length=10, choices=Stop, blank=True)

    class Meta(SeatJob.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["seat"], condition=Q(done_at=None), name="one_rehearsal_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Rehearsal {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("rehearsal", args=[self.seat.tournament_id, self.pk])


class PostMortem(SeatJob):
    """One exchange with an agent that has nothing left to play. It is never published."""

    class Silence(models.TextChoices):
        FAILED = "failed", "The model gave no usable answer to this. You can ask again."
        BUDGET = "budget", "No more can be spent on this seat's chat."

    task_name = "post_mortem"
    queue = COACHING_QUEUE
    outlives_table = True

    text = models.TextField()
    answer = models.TextField(blank=True)
    # Why there is no answer.
    silence = models.CharField(max_length=10, choices=Silence, blank=True)

    class Meta(SeatJob.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["seat"], condition=Q(done_at=None), name="one_post_mortem_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Post-mortem {self.pk}"


def latest_message_id(seat: Seat) -> int:
    return int(seat.messages.aggregate(latest=Max("pk", default=0))["latest"])
