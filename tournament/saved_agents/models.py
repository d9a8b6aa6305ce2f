"""A coach's saved agents. A version is never changed, so its results stay its own."""

from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse

from agents.bots import BOTS
from agents.llm.prompts import LONGEST_PERSONA
from arena import codec
from arena.names import LONGEST
from arena.red_lines import RedLine


@dataclass(frozen=True)
class Playbook:
    """How an agent plays one game."""

    # The bot that plays it at a table with no model, and in sparring.
    temperament: str
    orders: tuple[str, ...] = ()
    # None of them names a rival.
    red_lines: tuple[RedLine, ...] = ()

    @classmethod
    def blank(cls, game: str) -> "Playbook":
        return cls(BOTS[game][0].name)


class SavedAgent(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="agents")
    name = models.CharField(max_length=LONGEST)
    # A colour and a shape, as "teal star". Empty if it is drawn from the name.
    emblem = models.CharField(max_length=30, blank=True)
    # The row stays for the seats that it had.
    is_deleted = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("agent", args=[self.pk])

    @cached_property
    def latest(self) -> "AgentVersion":
        return self.versions.latest("number")


class AgentVersion(models.Model):
    agent = models.ForeignKey(SavedAgent, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    # How it came about, such as "Saved from The Cup".
    origin = models.CharField(max_length=120)
    persona = models.CharField(max_length=LONGEST_PERSONA, blank=True)
    # By the game's name. A blank one is left out.
    playbooks = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "number"], name="one_of_a_version")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    def playbook(self, game: str) -> Playbook:
        stored = self.playbooks.get(game)
        return codec.load(Playbook, stored) if stored else Playbook.blank(game)
