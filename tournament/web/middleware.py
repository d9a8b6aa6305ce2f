"""What applies to every request: security headers, limits, and the reader's time zone."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Final

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from tournament.common.time_zones import find_zone
from tournament.web.error_pages import api_failure, is_for_the_api
from tournament.web.rate_limits import PerMinute

Handler = Callable[[HttpRequest], HttpResponse]

POLICY: Final = "default-src 'self'; base-uri 'none'; form-action {}; frame-ancestors 'none'"


def content_security_policy(get_response: Handler) -> Handler:
    """A second line of defence: even text that escaped its escaping could run nothing."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        others = settings.FORM_TARGETS if request.path.startswith("/accounts/") else ()
        policy = POLICY.format(" ".join(["'self'", *others]))
        response.headers.setdefault("Content-Security-Policy", policy)
        return response

    return middleware


def body_limit(get_response: Handler) -> Handler:
    """Django's own limit doesn't name itself, and leaves uploads out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length, limit = request.META.get("CONTENT_LENGTH", ""), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and (len(length) > 18 or int(length) > limit):
            refusal = f"A request can be at most {limit // 1_000_000} MB."
            if is_for_the_api(request):
                return api_failure(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_large", refusal)
            advice = f"{refusal} Go back and send less.\n"
            return HttpResponse(advice, "text/plain", HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return get_response(request)

    return middleware


def readers_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(find_zone(getattr(request.user, "time_zone", ""))):
            return get_response(request)

    return middleware


def form_rate_limit(get_response: Handler) -> Handler:
    """Signing in and signing up have limits of their own."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_a_form = request.method == "POST" and not is_for_the_api(request)
        is_limited = is_a_form and request.user.is_authenticated
        if is_limited and not PerMinute().allow_request(request, None):
            return render(request, "429.html", status=HTTPStatus.TOO_MANY_REQUESTS)
        return get_response(request)

    return middleware
