import subprocess
import sys

import pytest

from tests.tournament.commands.running import MANAGE, environment
from tests.tournament.end_to_end.site import Person, Site

PROJECT = MANAGE.parent


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, PROJECT)
    return next(folder.glob("*.whl"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", [wheel, lambda folder: f"git+{PROJECT.as_uri()}"], ids=["wheel", "git"]
)
def test_installed_away_from_the_checkout_the_demo_and_play_work(tmp_path, source):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    pins = PROJECT / "requirements.txt"
    run(
        tmp_path / "venv/bin/pip",
        "install",
        "--quiet",
        "--no-compile",
        "-c",
        pins,
        source(tmp_path),
    )
    nightpact = tmp_path / "venv/bin/nightpact"

    assert " wins with " in run(nightpact, "play", cwd=tmp_path, env=environment(tmp_path))
    with Site(tmp_path / "home", [nightpact]) as site:
        coach = Person(site, site.links["Coach"]).press("Pay", name="Zoë").press("ready for")
        coach.wait_for("Day 2", "#phase")
        tags = coach.page.select("link, script")
        assert {coach.http.get(tag.get("src") or tag["href"]).status_code for tag in tags} == {200}
