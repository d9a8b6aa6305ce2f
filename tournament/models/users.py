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
