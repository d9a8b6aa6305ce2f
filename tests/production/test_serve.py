"""`nightpact serve` behind Caddy, its backup, and its move to PostgreSQL, as the guide has them."""

import re
import shlex
import sqlite3
import ssl
import subprocess
from contextlib import closing, contextmanager
from types import SimpleNamespace
from urllib.parse import quote

import httpx2
import pytest

from tests.command_line import MANAGE, command, environment, nightpact
from tests.database import DATABASE, migrated_database
from tests.mail_server import LOGIN, MailServer
from tests.production.deployment import Deployment
from tests.production.servers import Caddy, free_port, is_listening, until
from tests.tournament.end_to_end.site import Person

GUIDE = MANAGE.parent / "docs/guides/small-server.md"
PASSWORD = "a long password"
USABLE = {"NIGHTPACT_HOSTS": "127.0.0.1", "EMAIL_URL": "smtp://127.0.0.1:1"}


@contextmanager
def served(folder):
    (folder / "home").mkdir()
    (folder / "home" / DATABASE).write_bytes(migrated_database())
    port = free_port()
    with MailServer(folder) as mail, Caddy(port) as caddy:
        address = f"https://127.0.0.1:{caddy.port}"
        login = ":".join(quote(part, safe="") for part in LOGIN)
        variables = USABLE | {
            "NIGHTPACT_SITE_URL": address,
            "EMAIL_URL": f"smtp+tls://{login}@127.0.0.1:{mail.port}",
            "SSL_CERT_FILE": str(mail.certificate),
        }
        serving = subprocess.Popen(
            command("serve", "--port", port), env=environment(folder / "home", **variables)
        )
        try:
            until(lambda: serving.poll() is not None or is_listening(port))
            verify = ssl.create_default_context(cafile=caddy.authority)
            yield SimpleNamespace(address=address, verify=verify, mail=mail, port=port)
        finally:
            serving.terminate()
            assert serving.wait(30) == 0


def guides_command(name):
    (line,) = re.findall(rf"nightpact ({name} .*)", GUIDE.read_text())
    return shlex.split(line)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_a_table_begun_on_a_small_server_is_backed_up_and_finished_on_postgresql(
    postgres, tmp_path
):
    with served(tmp_path) as site:
        ada = Person(site, "/accounts/signup/", verify=site.verify)
        typed = {"password1": PASSWORD, "password2": PASSWORD}
        ada.press("Sign up", username="ada", email="ada@example.com", **typed)
        assert (
            f"{site.address}/accounts/confirm-email/"
            in until(lambda: site.mail.letters)[0].get_content()
        )
        assert all(cookie.secure for cookie in ada.http.cookies.jar)
        assert "max-age" in ada.http.get("/").headers["Strict-Transport-Security"]
        assert ada.http.get(ada.page.select_one("link[rel=stylesheet]")["href"]).is_success
        plain = httpx2.get(f"http://127.0.0.1:{site.port}/", trust_env=False)
        assert plain.headers["Location"].startswith("https://")

        nightpact(tmp_path, "organizer", "ada").check_returncode()
        ada.open("/clubs/").press("Found", name="The Owls")
        ada.open("/tournaments/new/").press("Launch", name="Moving", seats="5", house_seats="4")
        ada.follow("Take a seat").press("Pay", name="Zoë", temperament="Mirror")
        ada.press("ready for night 1").wait_for("Day 2", "#phase")
        corner = ada.path
        until(lambda: any("Dawn 1" in letter["Subject"] for letter in site.mail.letters))

        (tmp_path / "restored/home").mkdir(parents=True)
        backup = tmp_path / "restored/home" / DATABASE
        nightpact(tmp_path, "backup", backup).check_returncode()

    small = tmp_path / "restored"
    books = nightpact(small, "audit").stdout
    nightpact(small, *guides_command("dumpdata")).check_returncode()
    postgres.create("moved")
    large = Deployment(small, postgres.url("moved"))
    variables = {"DATABASE_URL": postgres.url("moved"), "REDIS_URL": "redis://127.0.0.1:1/0"}
    for step in (["migrate"], guides_command("loaddata")):
        done = nightpact(
            small, *step, NIGHTPACT_SECRET_KEY="a secret of many letters " * 3, **variables
        )
        assert done.returncode == 0, done.stderr
    with closing(sqlite3.connect(backup)) as old:
        for (table,) in old.execute(
            "SELECT name FROM sqlite_master WHERE name LIKE 'tournament%' AND type = 'table'"
        ).fetchall():
            rows = f"SELECT count(*) FROM {table}"
            assert postgres.sql("moved", rows) == old.execute(rows).fetchall(), table

    with large:
        assert large.run("nightpact audit").stdout == books
        ada = Person(large, "/accounts/login/").press("Sign in", login="ada", password=PASSWORD)
        ada.open(corner)
        while day := re.search(r"Day (\d)", ada.sees("#phase")):
            ada.press("ready for night").wait_for(f"Day {int(day[1]) + 1}|Finished", "#phase")
        assert ada.http.get(corner.replace("seat/", "record.json")).is_success
        assert ada.open("/tournaments/new/").press("Launch", name="Next").sees("h1") == "Next"
        assert large.run("nightpact audit").returncode == 0


@pytest.mark.parametrize(
    ("variables", "cause"),
    [({"NIGHTPACT_HOSTS": ""}, "Set NIGHTPACT_HOSTS"), ({"EMAIL_URL": ""}, "Set EMAIL_URL")],
)
def test_a_site_that_nobody_could_use_is_not_served(tmp_path, variables, cause):
    refused = nightpact(tmp_path, "serve", "--port", 0, **USABLE | variables)
    assert (refused.returncode != 0, cause in refused.stderr) == (True, True)


def test_a_backup_replaces_no_file_and_is_for_its_owner_alone(tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / DATABASE).write_bytes(migrated_database())

    first, second = (nightpact(tmp_path, "backup", "copy") for _ in range(2))

    assert (first.returncode, "File exists" in second.stderr) == (0, True)
    assert (tmp_path / "copy").stat().st_mode & 0o077 == 0
    assert {file.name for file in tmp_path.iterdir()} == {"home", "copy"}
