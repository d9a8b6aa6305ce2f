"""A web process has many threads for programs to wait in, and only a few work at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Semaphore
from typing import Final

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import connection
from django.http import HttpRequest, HttpResponse

from tournament.web.middleware import Handler

# The semaphore, while this request holds one of its places.
_places: Final = ContextVar[Semaphore | None]("places", default=None)


def few_at_work(get_response: Handler) -> Handler:
    """More would only share the interpreter, and run out of database connections."""
    if not settings.WAITING_PROGRAMS:
        raise MiddlewareNotUsed
    places = Semaphore(settings.WORKING_THREADS)

    def middleware(request: HttpRequest) -> HttpResponse:
        with places:
            held = _places.set(places)
            try:
                return get_response(request)
            finally:
                _places.reset(held)
                # Django would give the connection back only once the reply has been sent.
                is_pooled = connection.settings_dict["OPTIONS"].get("pool")
                if is_pooled and not connection.in_atomic_block:
                    connection.close()

    return middleware


@contextmanager
def giving_way() -> Iterator[None]:
    """Let another request work while this one waits."""
    if places := _places.get():
        places.release()
    try:
        yield
    finally:
        if places:
            places.acquire()
