"""The whole site in one process: the web server, the tick and a real Celery worker."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Thread
from typing import Final, TypeVar

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from filelock import FileLock, Timeout
from waitress.server import BaseWSGIServer, create_server

from nightpact import home
from tournament.jobs.celery import ALONE, app
from tournament.jobs.leases import free_every_job
from tournament.lifecycle.scheduler import Beat

T = TypeVar("T")

HOST: Final = "127.0.0.1"
MOST_CONNECTIONS: Final = 500


class Server(ThreadedWSGIServer):
    request_queue_size = 128


class Handler(WSGIRequestHandler):
    # Headers and body are written apart, and the body would wait 40 ms for an ACK.
    disable_nagle_algorithm = True


@contextmanager
def demo_site(port: int) -> Iterator[Server]:
    """The site with its worker and tick running, ready for `serve_forever`."""
    with _the_only_one(), _listening(port, lambda: Server((HOST, port), Handler)) as server:
        # Known only now, if any free port was asked for.
        settings.SITE_URL = f"http://{HOST}:{server.server_port}"
        server.set_app(get_wsgi_application())
        _start_the_rest()
        yield server


@contextmanager
def served_site(port: int) -> Iterator[BaseWSGIServer]:
    """The same behind a web server that is fit for real users, ready for `run`."""
    create = partial(
        create_server,
        get_wsgi_application(),
        host=HOST,
        port=port,
        threads=settings.WORKING_THREADS + settings.WAITING_PROGRAMS,
        connection_limit=MOST_CONNECTIONS,
        asyncore_use_poll=True,
        # A little over Django's own limit, whose refusal is the clearer.
        max_request_body_size=2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        # Only the proxy on this machine can reach it, and Django reads the proxy's headers.
        clear_untrusted_proxy_headers=False,
    )
    with _the_only_one():
        server = _listening(port, create)
        assert isinstance(server, BaseWSGIServer)
        _start_the_rest()
        yield server


def stop_at_a_signal() -> None:
    """The database is the only truth, and an orderly exit would wait for every model call."""

    def stop(*signal_and_frame: object) -> None:
        try:
            os.write(1, b"\nStopped. Start it again to carry on.\n")
        finally:
            os._exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


@contextmanager
def _the_only_one() -> Iterator[None]:
    lock = FileLock(home.folder() / "running.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ImproperlyConfigured(
            f"Nightpact is already running on {home.folder()}. Stop it, or set NIGHTPACT_HOME to"
            " another folder."
        ) from None
    with lock:
        yield


def _start_the_rest() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)
    free_every_job()
    beat = Beat()
    beat.pulse()
    worker = app.WorkController(**ALONE)
    Thread(target=worker.start, name="worker", daemon=True).start()
    Thread(target=beat.run_for_ever, name="tick", daemon=True).start()


def _listening(port: int, create: Callable[[], T]) -> T:
    try:
        return create()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Can't listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
