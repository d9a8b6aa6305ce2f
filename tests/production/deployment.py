"""The services of deploy/compose.yaml, each started by its own command, without Docker."""

import os
import shlex
import signal
import ssl
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx2
import yaml

from tests.production.servers import DEPLOY, Nginx, Redis, free_port, is_listening, until

SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
LONG_RUNNING = ("web", "worker", "coaching", "beat")
SECRET_KEY = "for the tests of production only " * 2


class Process:
    def __init__(self, service, environment, log):
        self.service, self.log, self.metrics_port = service, log, free_port()
        self.environment = environment | {"NIGHTPACT_METRICS": f"127.0.0.1:{self.metrics_port}"}
        self.port = int(environment["GRANIAN_PORT"]) if service == "web" else self.metrics_port
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                shlex.split(SERVICES[self.service]["command"]),
                cwd=self.log.parent,
                env=self.environment,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )

    def wait_until_up(self):
        until(lambda: self.process.poll() is not None or is_listening(self.port))
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def metrics(self):
        return httpx2.get(f"http://127.0.0.1:{self.metrics_port}/metrics", trust_env=False).text


class Deployment(ExitStack):
    """On a database that exists. Its logs go to `folder`."""

    def __init__(self, folder, database_url, *, tls=False, **variables):
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.tls, self.processes = folder, tls, []
        self.variables = {"DATABASE_URL": database_url} | variables

    def __enter__(self):
        with ExitStack() as failing:
            failing.push(self)
            web_port = free_port()
            self.redis = self.enter_context(Redis())
            self.nginx = self.enter_context(Nginx(web_port))
            scheme, port = ("https", self.nginx.tls_port) if self.tls else ("http", self.nginx.port)
            self.address = f"{scheme}://127.0.0.1:{port}"
            self.verify = ssl.create_default_context(cafile=self.nginx.folder / "fullchain.pem")
            self.environment = production_environment(
                REDIS_URL=self.redis.url,
                NIGHTPACT_SITE_URL=self.address,
                GRANIAN_PORT=str(web_port),
                **self.variables,
            )
            self.http = self.enter_context(
                httpx2.Client(
                    base_url=self.address, verify=self.verify, trust_env=False, timeout=60
                )
            )
            self.run(SERVICES["migrate"]["command"]).check_returncode()
            for service in LONG_RUNNING:
                for copy in range(SERVICES[service].get("deploy", {}).get("replicas", 1)):
                    log = self.folder / f"{service}-{copy + 1}.log"
                    self.processes.append(Process(service, self.environment, log))
                    self.callback(self.processes[-1].kill)
            self.wait_until_ready()
            failing.pop_all()
        return self

    def wait_until_ready(self):
        for process in self.processes:
            process.wait_until_up()
        until(lambda: self.http.get("/readyz").is_success)

    def of(self, *services):
        return [process for process in self.processes if process.service in services]

    def run(self, command):
        return subprocess.run(
            shlex.split(command),
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )


def production_environment(**variables):
    ours = ("DJANGO_", "NIGHTPACT_", "OPENAI_", "STRIPE_", "EMAIL_", "GRANIAN_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    site = {"NIGHTPACT_HOSTS": "127.0.0.1", "NIGHTPACT_SECRET_KEY": SECRET_KEY}
    return inherited | {"PATH": path} | site | variables
