from collections.abc import Callable
from typing import Final

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from tournament.time_zones import find_zone

Handler = Callable[[HttpRequest], HttpResponse]

POLICY: Final = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def content_security_policy(get_response: Handler) -> Handler:
    """A second line of defence: even text that escaped its escaping could run nothing."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def body_limit(get_response: Handler) -> Handler:
    """Django's own limit doesn't name itself, and leaves uploads out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length, limit = request.META.get("CONTENT_LENGTH", ""), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and (len(length) > 18 or int(length) > limit):
            refusal = f"A request can be at most {limit // 1_000_000} MB. Go back and send less.\n"
            return HttpResponse(refusal, status=413, content_type="text/plain")
        return get_response(request)

    return middleware


def readers_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(find_zone(getattr(request.user, "time_zone", ""))):
            return get_response(request)

    return middleware
