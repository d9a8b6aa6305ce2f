"""Who may launch a table, and who may pay real money."""

from allauth.account.models import EmailAddress
from django.contrib.auth.models import Permission
from django.core.exceptions import PermissionDenied

from tournament.accounts.models import User
from tournament.tables.organizers import is_organizer


def require_organizer(user: User) -> None:
    if not is_organizer(user):
        raise PermissionDenied(
            "Only organizers can launch a tournament. Whoever runs this site can make you one."
        )


def has_verified_email(user: User) -> bool:
    return bool(EmailAddress.objects.filter(user=user, verified=True, primary=True).exists())


def set_organizer(user: User, *, allowed: bool) -> None:
    permission = Permission.objects.get(content_type__app_label="tournament", codename="organize")
    if allowed:
        user.user_permissions.add(permission)
    else:
        user.user_permissions.remove(permission)
