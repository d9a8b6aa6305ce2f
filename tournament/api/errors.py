"""Every failure in a view, in the one shape."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from arena.errors import GameNotInstalled
from arena.text import one_line, shortened
from tournament.common.errors import Refusal, TooFast
from tournament.web.error_pages import error_body

CODES = {
    HTTPStatus.BAD_REQUEST: "invalid",
    HTTPStatus.UNAUTHORIZED: "unauthenticated",
    HTTPStatus.FORBIDDEN: "forbidden",
    HTTPStatus.NOT_FOUND: "not_found",
    HTTPStatus.METHOD_NOT_ALLOWED: "method_not_allowed",
    HTTPStatus.CONFLICT: "refused",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "too_large",
    HTTPStatus.UNSUPPORTED_MEDIA_TYPE: "not_json",
    HTTPStatus.TOO_MANY_REQUESTS: "too_fast",
    HTTPStatus.INTERNAL_SERVER_ERROR: "server_error",
}


class Problem(serializers.Serializer[Any]):
    code = serializers.ChoiceField(list(CODES.values()))
    message = serializers.CharField(help_text="A sentence for a person.")

    def get_fields(self) -> dict[str, Any]:
        reasons = serializers.ListField(child=serializers.CharField())
        return super().get_fields() | {"fields": serializers.DictField(child=reasons)}


class Error(serializers.Serializer[Any]):
    error = Problem()


class Conflict(exceptions.APIException):
    status_code = HTTPStatus.CONFLICT


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    error = _translated(error)
    if (response := exception_handler(error, context)) is None:
        return None
    fields: dict[str, list[str]] = {}
    if isinstance(error, exceptions.ValidationError):
        for name, reason in _reasons(error.detail):
            fields.setdefault(_safe(name), []).append(_safe(reason))
        name, reasons = next(iter(fields.items()))
        message = f"{name}: {reasons[0]}" if name else reasons[0]
        fields.pop("", None)
    else:
        message = _safe(response.data["detail"])
    response.data = error_body(CODES[HTTPStatus(response.status_code)], message, fields)
    return response


def _translated(error: Exception) -> Exception:
    match error:
        case TooFast():
            return exceptions.Throttled(wait=60, detail=str(error))
        case Refusal(field=str(field)):
            return exceptions.ValidationError({field: str(error)})
        case GameNotInstalled():
            return Conflict("This needs a game that is no longer installed on this site.")
        case Refusal():
            return Conflict(str(error))
        case Http404():
            return exceptions.NotFound("There is no such thing, or it isn't yours to see.")
        case exceptions.UnsupportedMediaType():
            return exceptions.UnsupportedMediaType("", "Send `Content-Type: application/json`.")
    return error


def _reasons(detail: object, place: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            part = "" if name == "non_field_errors" else str(name)
            yield from _reasons(inner, ".".join(filter(None, (place, part))))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _reasons(inner, place)
    else:
        yield place, str(detail)


def _safe(text: str) -> str:
    """An error may repeat what was sent, so keep it to one short line."""
    return shortened(one_line(text), 400)
