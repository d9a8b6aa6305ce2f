"""Debian's PostgreSQL, Redis, nginx and Caddy, each on loopback and in a folder of its own."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path
from string import Template

import psycopg
import redis

DEPLOY = Path(__file__).parents[2] / "deploy"
# Below the ports that the system lends out, so that a server which restarts finds its own free.
_ports = count(10_000 + os.getpid() % 200 * 100)


def free_port():
    for port in _ports:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port
    raise AssertionError


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def until(condition, seconds=120, *, every=0.1):
    """The condition's value, once it has one."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > end:
            raise TimeoutError("It never happened.")
        time.sleep(every)
    return value


def program(name):
    folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([*folders, os.environ["PATH"], "/usr/sbin"]))
    if found is None:
        raise FileNotFoundError(f"Install {name}. `.ci/run` lists the Debian packages.")
    return found


def certify(folder, name="IP:127.0.0.1"):
    """Makes privkey.pem, and gives fullchain.pem, which signs itself."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    names = f"-subj /CN=test -addext subjectAltName={name}"
    command = f"{request} {names} -keyout privkey.pem -out fullchain.pem".split()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "fullchain.pem"


class Server:
    """It is a child of this process, so its CPU can be counted and a signal reaches it."""

    user = None

    def __enter__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="nightpact-server-"))
        self.folder.chmod(0o755)
        self.prepare()
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def is_ready(self):
        return is_listening(self.port)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=log, stderr=log, user=self.user
            )
        until(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self.process.send_signal(self.stopped_by)
        self.process.wait(timeout=60)


class Postgres(Server):
    # It refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    # As a crash would: with no checkpoint, and no goodbye to its clients.
    stopped_by = signal.SIGQUIT

    def __init__(self, *, durable=False):
        self.durable = durable

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-U", "nightpact", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        initdb = [program("initdb"), "data", *options]
        subprocess.run(initdb, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        listening = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres"), "-D", "data", *listening, "-c", f"fsync={self.durable}"]

    def is_ready(self):
        try:
            return self.sql("postgres", "SELECT 1")
        except psycopg.OperationalError:
            return False

    def url(self, database):
        return f"postgres://nightpact@127.0.0.1:{self.port}/{database}"

    def sql(self, database, statement, *parameters):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description else None

    def create(self, database):
        self.sql("postgres", f"CREATE DATABASE {database}")

    def back_up(self, database):
        dump = [program("pg_dump"), "--format=custom", self.url(database)]
        return subprocess.run(dump, check=True, stdout=subprocess.PIPE).stdout

    def restore(self, backup, database):
        self.create(database)
        restore = [program("pg_restore"), "--single-transaction", "--dbname", self.url(database)]
        subprocess.run(restore, input=backup, check=True)


class Redis(Server):
    stopped_by = signal.SIGKILL

    def command(self):
        return [
            program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


class TlsRedis(Server):
    stopped_by = signal.SIGKILL

    def __init__(self, name):
        self.name = name

    def prepare(self):
        self.certificate = certify(self.folder, self.name)

    def command(self):
        listening = f"--bind 127.0.0.1 --port 0 --tls-port {self.port} --tls-auth-clients no"
        files = "--tls-cert-file fullchain.pem --tls-key-file privkey.pem"
        return [program("redis-server"), *listening.split(), *files.split(), "--save", ""]


class Nginx(Server):
    """With the configuration that is shipped, and a certificate of its own making."""

    stopped_by = signal.SIGTERM

    def __init__(self, web_port):
        self.web_port, self.tls_port = web_port, free_port()

    def prepare(self):
        certify(self.folder)
        self.configure(f"127.0.0.1:{self.port}", f"127.0.0.1:{self.tls_port}")

    def configure(self, http, https, **machine):
        conf = self.folder / "nginx.conf"
        filled = Template((DEPLOY / "nginx.conf.template").read_text()).safe_substitute(
            NIGHTPACT_WEB=f"127.0.0.1:{self.web_port}",
            NIGHTPACT_HTTP=http,
            NIGHTPACT_HTTPS=https,
            NIGHTPACT_CERTIFICATES=self.folder,
            NIGHTPACT_CACHE=self.folder,
        )
        conf.write_text(filled)
        variables = {"PATH": os.environ["PATH"], "NGINX_CONF": conf} | machine
        subprocess.run([DEPLOY / "fit-ipv6.sh"], env=variables, check=True)
        # A test listens on loopback alone.
        narrowed = re.sub(r"listen (?=\d+ )", "listen 127.0.0.1:", conf.read_text())
        conf.write_text(narrowed.replace("listen [::]", "listen [::1]"))

    def command(self):
        here = f"daemon off; pid {self.folder}/pid;"
        return [program("nginx"), "-c", self.folder / "nginx.conf", "-e", "stderr", "-g", here]


class Caddy(Server):
    """With the Caddyfile that is shipped, and a certificate from its own authority."""

    stopped_by = signal.SIGTERM

    def __init__(self, web_port):
        self.web_port = web_port

    def prepare(self):
        shipped = (DEPLOY / "serve/Caddyfile").read_text()
        here = shipped.replace("nightpact.example.com", f"https://127.0.0.1:{self.port}")
        # It must call no other host, listen on loopback alone, and leave this machine's trust be.
        alone = (
            "admin off",
            "local_certs",
            "skip_install_trust",
            "default_bind 127.0.0.1",
            "auto_https disable_redirects",
            f"storage file_system {self.folder}",
        )
        options = "\n".join(["{", *alone, "}", ""])
        (self.folder / "Caddyfile").write_text(options + here.replace(":8000", f":{self.web_port}"))
        self.authority = self.folder / "pki/authorities/local/root.crt"

    def is_ready(self):
        return super().is_ready() and any(self.folder.glob("certificates/**/*.json"))

    def command(self):
        return ["env", f"XDG_CONFIG_HOME={self.folder}", program("caddy"), "run"]
