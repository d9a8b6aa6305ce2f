from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from tournament.models import User
from tournament.services.tokens import bearer_of


class BearerToken(BaseAuthentication):
    """The only way in. A browser's cookie is never taken, so no other site can ride on it."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        match request.headers.get("Authorization", "").split():
            case []:
                return None
            case [scheme, secret] if scheme.lower() == "bearer":
                if user := bearer_of(secret):
                    return user, None
                raise AuthenticationFailed("That token is unknown, or has been revoked.")
        raise AuthenticationFailed("Send the token as `Authorization: Bearer TOKEN`.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
