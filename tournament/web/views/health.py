"""For whatever watches the site. They name no table and no address."""

from http import HTTPStatus
from typing import Final

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from kombu.exceptions import OperationalError

from tournament.celery import app
from tournament.selectors.vitals import tick_lag

STALLED_SECONDS: Final = 15
NO_DATABASE: Final = "The database is not answering."


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Whether this process can serve pages."""
    try:
        tick_lag()
    except Error:
        return _verdict(NO_DATABASE)
    return _verdict()


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """Whether tournaments can go forward."""
    try:
        faults = ["The tick has stalled."] if tick_lag() > STALLED_SECONDS else []
    except Error:
        faults = [NO_DATABASE]
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        faults.append("Redis is not answering.")
    return _verdict(*faults)


def _verdict(*faults: str) -> HttpResponse:
    status = HTTPStatus.SERVICE_UNAVAILABLE if faults else HTTPStatus.OK
    return HttpResponse("\n".join(faults or ["ok"]) + "\n", "text/plain", status)
