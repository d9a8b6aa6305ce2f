"""The whole site in one process: the web server, the tick and a real Celery worker."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Thread
from typing import Final

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from filelock import FileLock, Timeout

from tournament import home
from tournament.celery import app
from tournament.services.leases import free_every_job
from tournament.services.outages import give_back
from tournament.services.ticking import tick

HOST: Final = "127.0.0.1"
TICK_SECONDS: Final = 0.5

logger = logging.getLogger(__name__)


class Server(ThreadedWSGIServer):
    request_queue_size = 128


class Handler(WSGIRequestHandler):
    # Headers and body are written apart, and the body would wait 40 ms for an ACK.
    disable_nagle_algorithm = True


@contextmanager
def embedded_site(port: int) -> Iterator[Server]:
    """The site with its worker and tick running, ready for `serve_forever`."""
    lock = FileLock(home.folder() / "running.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ImproperlyConfigured(
            f"Nightpact is already running on {home.folder()}. Stop it, or set NIGHTPACT_HOME to"
            " another folder."
        ) from None
    with lock, _listen(port) as server:
        # Known only now, if any free port was asked for.
        settings.SITE_URL = f"http://{HOST}:{server.server_port}"
        call_command("migrate", verbosity=0, skip_checks=True)
        free_every_job()
        _mind_the_gap()
        server.set_app(get_wsgi_application())
        worker = app.WorkController(
            without_heartbeat=True, without_mingle=True, without_gossip=True
        )
        Thread(target=worker.start, name="worker", daemon=True).start()
        Thread(target=_tick_for_ever, name="tick", daemon=True).start()
        yield server


def _listen(port: int) -> Server:
    try:
        return Server((HOST, port), Handler)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Can't listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None


def _tick_for_ever() -> None:
    while True:
        try:
            _mind_the_gap()
            tick()
        except Exception:
            logger.exception("The tick failed.")
            close_old_connections()
        time.sleep(TICK_SECONDS)


def _mind_the_gap() -> None:
    """Give coaches back the time for which the demo was stopped, or its laptop asleep."""
    pulse = home.folder() / "last-tick"
    if pulse.exists() and (gap := time.time() - pulse.stat().st_mtime) > 4 * TICK_SECONDS:
        give_back(timedelta(seconds=gap))
    pulse.touch()
