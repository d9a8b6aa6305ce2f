"""API tokens. Only a digest is stored, so a copy of the database opens nothing."""

import secrets
from datetime import timedelta
from typing import Any, Final

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from arena.chain import digest_of
from arena.text import shortened
from tournament.accounts.models import Token, User
from tournament.common.errors import Refusal
from tournament.tables.locking import locked_table
from tournament.tables.models import Seat
from tournament.tables.overview import entered_seats

MOST_TOKENS: Final = 20
LONGEST_NAME: Final = 60
# A seat's token is then deleted, the next time that its owner makes one.
KEPT_AFTER_THE_END: Final = timedelta(days=1)


def issue(owner: User, *, name: str) -> str:
    """The token itself, which can never be shown again."""
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"Name it, in up to {LONGEST_NAME} characters.", field="name")
    if account_tokens(owner).count() >= MOST_TOKENS:
        raise Refusal(f"You can have {MOST_TOKENS} tokens. Revoke one first.")
    return _store(Token(owner=owner, name=name))


def issue_for_seat(owner: User, table_id: int) -> str:
    """A token that is limited to the owner's seat at this table. It replaces any earlier one."""
    with locked_table(table_id) as table:
        seat = get_object_or_404(entered_seats(table), coach=owner)
        if table.is_over:
            raise Refusal("This tournament is over, so its seat needs no token.")
        is_spent = Q(seat__tournament__ended_at__lt=timezone.now() - KEPT_AFTER_THE_END)
        owner.tokens.filter(Q(seat=seat) | is_spent).delete()
        name = shortened(f"{seat.name} at {table.name}", LONGEST_NAME)
        return _store(Token(owner=owner, name=name, seat=seat))


def account_tokens(owner: User) -> QuerySet[Token]:
    """Those with all the account's powers."""
    return owner.tokens.filter(seat=None)


def revoke(owner: User, token_id: int) -> None:
    get_object_or_404(owner.tokens, pk=token_id).delete()


def find_token(secret: str) -> Token | None:
    tokens = Token.objects.filter(digest=digest_of(secret), owner__is_active=True)
    if (token := tokens.select_related("owner").first()) is None:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > timedelta(minutes=1):
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def _store(token: Token) -> str:
    """Give the token a new secret, and return that."""
    secret = f"np_{secrets.token_urlsafe(32)}"
    token.digest = digest_of(secret)
    token.save()
    return secret


def _acts_for_its_owner(token: Token, request: Request) -> bool:
    """A seat's token does so only in that seat's own operations or, in a cup, its heats'."""
    if token.seat_id is None:
        return True
    context = request.parser_context or {}
    if request.method not in getattr(context["view"], "for_a_seats_token", ()):
        return False
    table_id = context["kwargs"]["table_id"]
    here = Q(tournament=table_id) | Q(heat_seats__tournament=table_id)
    return Seat.in_any_state.filter(here, pk=token.seat_id, state__in=Seat.ENTERED).exists()


class BearerToken(BaseAuthentication):
    """The API takes only tokens, never a browser's cookie, so it needs no CSRF protection."""

    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, Token] | None:
        match request.headers.get("Authorization", "").split():
            case []:
                return None
            case [scheme, secret] if scheme.lower() == "bearer":
                if token := find_token(secret):
                    is_owner = _acts_for_its_owner(token, request)
                    return token.owner if is_owner else AnonymousUser(), token
                raise AuthenticationFailed("That token is unknown, or has been revoked.")
        raise AuthenticationFailed("Send the token as `Authorization: Bearer TOKEN`.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
