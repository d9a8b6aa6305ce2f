"""A club, and who belongs to it."""

from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse


class Club(models.Model):
    name = models.CharField(max_length=80)
    description = models.CharField(max_length=2_000, blank=True)
    # Needed to join.
    invitation = models.CharField(max_length=40)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.pk])


class Member(models.Model):
    class Role(models.TextChoices):
        # Only the owner appoints organizers.
        OWNER = "owner", "owner"
        ORGANIZER = "organizer", "organizer"
        MEMBER = "member", "member"

    ORGANIZERS = (Role.OWNER, Role.ORGANIZER)

    club = models.ForeignKey(Club, models.PROTECT, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="a_member_once"),
            models.UniqueConstraint(fields=["club"], condition=Q(role="owner"), name="one_owner"),
        ]

    def __str__(self) -> str:
        return f"Member {self.pk}"

    @property
    def organizes(self) -> bool:
        return self.role in self.ORGANIZERS


class Ban(models.Model):
    """Keeps someone out of a club and all its tables. Only its organizers see it."""

    club = models.ForeignKey(Club, models.PROTECT, related_name="bans", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reason = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="banned_once")]

    def __str__(self) -> str:
        return f"Ban {self.pk}"


class Announcement(models.Model):
    club = models.ForeignKey(Club, models.PROTECT, related_name="announcements")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Announcement {self.pk}"


class HooksInUse(models.Manager["Hook"]):
    def get_queryset(self) -> models.QuerySet["Hook"]:
        return super().get_queryset().exclude(url="")


class Hook(models.Model):
    """Somewhere that a club's news is posted."""

    class Kind(models.TextChoices):
        DISCORD = "discord", "Discord"
        SLACK = "slack", "Slack"
        SIGNED = "signed", "A signed webhook"

    club = models.ForeignKey(Club, models.PROTECT, related_name="hooks")
    kind = models.CharField(max_length=10, choices=Kind)
    # Whoever has it can post there, so it is never shown again, or logged. Empty once removed.
    url = models.CharField(max_length=500)
    # For a signed one.
    secret = models.CharField(max_length=60, blank=True)
    # Why the latest post failed. Empty if it went through.
    trouble = models.CharField(max_length=100, blank=True)

    objects = HooksInUse()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Hook {self.pk}"

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""
