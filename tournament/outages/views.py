"""Health checks, for whatever watches the site. They name no table and no address."""

from http import HTTPStatus
from typing import Final

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from kombu.exceptions import OperationalError

from tournament.jobs.celery import app
from tournament.outages.monitoring import tick_lag

STALLED_SECONDS: Final = 15
NO_DATABASE: Final = "The database is not answering."
UNTRUSTED_REDIS: Final = "Redis's certificate can't be trusted. Check REDIS_URL."


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Whether this process can serve pages."""
    try:
        # Any query shows that the database answers.
        tick_lag()
    except Error:
        return _verdict(NO_DATABASE)
    return _verdict()


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """Whether the tick, the database and Redis all work, so that tournaments can go forward."""
    try:
        faults = ["The tick has stalled."] if tick_lag() > STALLED_SECONDS else []
    except Error:
        faults = [NO_DATABASE]
    return _verdict(*faults, *redis_faults())


def redis_faults() -> list[str]:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError as error:
        # The Redis client keeps only the text of a TLS error.
        is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        return [UNTRUSTED_REDIS if is_untrusted else "Redis is not answering."]
    return []


def _verdict(*faults: str) -> HttpResponse:
    status = HTTPStatus.SERVICE_UNAVAILABLE if faults else HTTPStatus.OK
    return HttpResponse("\n".join(faults or ["ok"]) + "\n", "text/plain", status)
