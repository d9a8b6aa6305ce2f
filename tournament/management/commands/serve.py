from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from nightpact import home
from nightpact.terminal.arguments import whole_number
from tournament.config.embedded import HOST, served_site, stop_at_a_signal
from tournament.management import base
from tournament.outages.monitoring import serve_metrics


class Command(base.Command):
    help = "Run the whole site in one process, on SQLite, behind a proxy that gives it TLS."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port",
            type=whole_number(0, 65_535),
            default=8000,
            metavar="N",
            help=f"on {HOST}; default 8000",
        )

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        stop_at_a_signal()
        with served_site(port) as server:
            serve_metrics()
            assert server.socket
            at = f"{HOST}:{server.socket.getsockname()[1]}"
            self.stdout.write(f"Serving {settings.SITE_URL}/ at {at}, from {home.folder()}.")
            self.stdout.flush()
            server.run()
