"""Users, and their tokens for the API."""

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse


class User(AbstractUser):
    """A coach or, with the `organize` permission, an organizer too."""

    # Empty until the coach, or their browser, has said.
    time_zone = models.CharField(max_length=64, blank=True)
    wants_mail = models.BooleanField(default=True)

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.username])


class Token(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    # If set, it acts for this seat alone, and is a stranger everywhere else.
    seat = models.OneToOneField("tournament.Seat", models.CASCADE, null=True, related_name="token")
    # The token has 256 random bits, so a slow hash would add nothing.
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name
