from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """A coach or, with the `organize` permission, an organizer too."""
