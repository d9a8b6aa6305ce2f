"""API tokens. Only a digest is stored, so a copy of the database opens nothing."""

import secrets
from datetime import timedelta
from typing import Final

from django.shortcuts import get_object_or_404
from django.utils import timezone

from arena.chain import digest_of
from tournament.errors import Refusal
from tournament.models import Token, User

MOST_TOKENS: Final = 20
LONGEST_NAME: Final = 60


def issue(owner: User, *, name: str) -> str:
    """The token itself, which can never be shown again."""
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"Name it, in up to {LONGEST_NAME} characters.", field="name")
    if owner.tokens.count() >= MOST_TOKENS:
        raise Refusal(f"You can have {MOST_TOKENS} tokens. Revoke one first.")
    secret = f"np_{secrets.token_urlsafe(32)}"
    Token.objects.create(owner=owner, name=name, digest=digest_of(secret))
    return secret


def revoke(owner: User, token_id: int) -> None:
    get_object_or_404(owner.tokens, pk=token_id).delete()


def bearer_of(secret: str) -> User | None:
    tokens = Token.objects.filter(digest=digest_of(secret), owner__is_active=True)
    if (token := tokens.select_related("owner").first()) is None:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > timedelta(minutes=1):
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.owner
