"""The guide's game, installed from outside the repository, played, and then uninstalled."""

import re
import subprocess
import sys

import pytest

from tests import dilemma
from tests.command_line import nightpact
from tests.tournament.end_to_end.site import Person, Site

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("a new game")]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The variables under which it is installed."""
    folder = tmp_path_factory.mktemp("game")
    dilemma.write_package(folder / "source")
    (folder / "source/dilemma/templates").mkdir()
    (folder / "source/dilemma/templates/legend.html").write_text("A legend of its own.")
    (folder / "source/dilemma/static").mkdir()
    (folder / "source/dilemma/static/style.css").write_text("b { color: red; }")
    install = [sys.executable, "-m", "pip", "install", "-q", "--target", folder / "packages", "."]
    subprocess.run(install, cwd=folder / "source", check=True)
    return {"PYTHONPATH": str(folder / "packages")}


def test_the_guides_commands_check_it_and_play_it_in_the_lab(installed, tmp_path):
    install, *lines = re.search(r"```sh\n(.*?)```", dilemma.GUIDE, re.S)[1].splitlines()

    checked, played, simulated = (
        nightpact(tmp_path, *line.split()[1:], **installed) for line in lines
    )

    assert install == "pip install ."
    assert (checked.returncode, played.returncode, simulated.returncode) == (0, 0, 0), (
        checked.stdout
    )
    assert int(re.search(r"(\d+) passed", checked.stdout)[1]) > 40
    assert "Dawn 5" in played.stdout
    assert "The Dilemma: 90 matches of 3 players" in simulated.stdout
    assert nightpact(tmp_path, "recount", "all.jsonl", **installed).returncode == 0
    assert 'no game called "dilemma"' in nightpact(tmp_path, "recount", "all.jsonl").stderr


def test_one_that_breaks_a_rule_fails_its_check_and_one_that_cannot_load_stops_nothing(
    installed, tmp_path
):
    def with_source(old, new):
        (tmp_path / "dilemma").mkdir(exist_ok=True)
        (tmp_path / "dilemma/__init__.py").write_text(
            dilemma.FILES["dilemma/__init__.py"].replace(old, new)
        )
        return {
            "PYTHONPATH": f"{tmp_path}:{installed['PYTHONPATH']}",
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    two_lines = with_source("who cooperated.", "who\\ncooperated.")
    checked = nightpact(tmp_path, "check-game", "dilemma", **two_lines)
    played = nightpact(tmp_path, "play", "trust", **with_source("stages = (", "stage = ("))

    assert (checked.returncode, "is_narrated_in_one_line" in checked.stdout) == (1, True)
    assert (played.returncode, "The game dilemma is left out" in played.stderr) == (0, True)


def test_it_is_played_on_the_site_and_its_table_outlives_it(installed, tmp_path):
    with Site(tmp_path / "home", **installed) as site:
        coach = Person(site, site.links["Coach"]).open("/home/practice/")
        coach.press("Open the table", game="dilemma", name="Zoë")
        corner = coach.path
        coach.press("Draw", kind="never_defect")
        for night in range(1, 6):
            coach.wait_for(f"Day {night}", "#phase").press("ready for")
        assert "Never defect" in coach.wait_for("Finished", "#phase").sees()
        table = corner.removesuffix("seat/")
        assert "A legend of its own." in coach.open(table).sees()
        assert "red" in coach.http.get(coach.page.select_one("link[href*=dilemma]")["href"]).text
        for page in ("replay/2/", "moments/1/", "seat/scouting/", "seat/spar/"):
            assert "Zoë" in coach.open(table + page).sees()
        assert "A lone defector" in coach.open("/rules/dilemma/").sees()

    with Site(tmp_path / "home") as site:
        coach = Person(site, site.links["Coach"])
        assert "Dilemma (not installed)" in coach.open("/home/").sees()
        assert "no longer installed on this site" in coach.http.get(table).text
