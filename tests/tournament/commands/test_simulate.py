import json

import pytest

from tests.tournament.commands.running import nightpact

pytestmark = pytest.mark.standalone


def test_simulate_writes_one_record_a_line_and_the_same_for_any_jobs(tmp_path):
    (tmp_path / "two.jsonl").write_text("An earlier run.\n")
    arguments = ("simulate", "--matches", 6, "--seed", 1)

    alone = nightpact(tmp_path, *arguments)
    nightpact(tmp_path, *arguments, "--jobs", 2, "--out", "two.jsonl")

    assert len({json.loads(line)["seed"] for line in alone.stdout.splitlines()}) == 6
    assert (tmp_path / "two.jsonl").read_text() == alone.stdout
    assert "all 6 records" in nightpact(tmp_path, "recount", "two.jsonl").stdout


def test_play_can_show_any_simulated_match(tmp_path):
    simulated = nightpact(tmp_path, "simulate", "--matches", 1).stdout

    nightpact(tmp_path, "play", "--seed", json.loads(simulated)["seed"], "--out", "match.json")

    assert (tmp_path / "match.json").read_text() == simulated
