"""The real nginx, with the configuration and scripts in deploy/."""

import os
import socket
import ssl
import subprocess
from pathlib import Path

import pytest

from tests.production.servers import DEPLOY, Nginx, certify, free_port, until

pytestmark = pytest.mark.slow


class OnPorts(Nginx):
    """Given bare ports, as the manual has it."""

    def __init__(self, **machine):
        super().__init__(free_port())
        self.machine = machine

    def configure(self, http, https):
        super().configure(self.port, self.tls_port, **self.machine)


def served(nginx, address="127.0.0.1"):
    return ssl.get_server_certificate((address, nginx.tls_port), timeout=10)


def install(nginx, lineage):
    reload = [*nginx.command(), "-s", "reload"]
    variables = {"PATH": os.environ["PATH"], "RENEWED_LINEAGE": lineage}
    hook = [DEPLOY / "install-certificate.sh", nginx.folder, *reload]
    return subprocess.run(hook, env=variables, capture_output=True)


def test_it_listens_on_ipv6_as_well():
    with OnPorts() as nginx:
        listening = (nginx.folder / "nginx.conf").read_text().count("listen [::1]")
        assert listening == 2 * Path("/proc/net/if_inet6").exists()
        if listening:
            assert served(nginx, "::1") == served(nginx)
            socket.create_connection(("::1", nginx.port)).close()


def test_it_starts_on_a_kernel_without_ipv6(tmp_path):
    with OnPorts(IPV6_INTERFACES=tmp_path / "missing") as nginx:
        assert "listen [" not in (nginx.folder / "nginx.conf").read_text()
        assert served(nginx)


def test_the_hook_serves_a_renewed_certificate_but_never_half_of_one(tmp_path):
    with Nginx(free_port()) as nginx:
        key, renewed = (nginx.folder / "privkey.pem"), certify(tmp_path)
        old_key = key.read_text()
        aside = renewed.rename(tmp_path / "aside")
        assert install(nginx, tmp_path).returncode
        assert key.read_text() == old_key

        aside.rename(renewed)
        install(nginx, tmp_path).check_returncode()

        until(lambda: served(nginx) == renewed.read_text(), 20)
        assert key.stat().st_mode & 0o077 == 0
