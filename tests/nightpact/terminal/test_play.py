import json

import pytest

from tests.command_line import nightpact
from tests.model_server import failure, flooding, small_context, willing

ALL_MODELS = "--seats llm --players 5 --multipliers 1 --talk-windows 1"


def test_play_shows_the_talk_and_each_dawn_and_writes_a_record_that_recounts(run, tmp_path):
    played = nightpact(tmp_path, "play", "--seed", 7, "--out", "match.json")

    record = json.loads((tmp_path / "match.json").read_text())
    assert played.returncode == 0
    assert " to all: " in played.stdout
    assert all(f"Dawn {night}" in played.stdout for night in (1, 2, 3, 4))
    assert f"{record['result']['placings'][0][0]} wins" in played.stdout
    assert (record["format"], record["game"], record["seed"]) == (1, "pact", "7")
    head = record["windows"][-1]["link"]
    assert run(f"recount match.json --head {head}").code == 0
    assert not (tmp_path / "home").exists()


def test_the_same_seed_gives_the_same_match_in_any_process(tmp_path):
    one, two = (
        nightpact(tmp_path, "play", "--seed", 7, PYTHONHASHSEED=salt).stdout for salt in "12"
    )

    assert one == two


def test_seats_repeat_and_are_read_however_they_are_typed(run):
    names = "[red]Ann, Zoë ,李雷,O'Neil;=1+1,"

    played = run("play PACT", "--seats", " saint, SNAKE", "--names", names)

    rows = [line.split() for line in played.out.splitlines()[-6:-1]]
    assert {row[1]: row[2] for row in rows} == {
        "[red]Ann": "Saint",
        "Zoë": "Snake",
        "李雷": "Saint",
        "O'Neil": "Snake",
        "=1+1": "Saint",
    }


def test_model_seats_play_on_their_own_models(run, export, model_server):
    export(model_server.environment())
    model_server.script("Not a move.")

    played = run("play --seats llm,llm:other:7b,Saint,Saint,Saint --names Ann,Bo,Cy,Di,Ed")

    assert played.code == 0
    assert {(call.player, call.body["model"]) for call in model_server.prompts} == {
        ("Ann", "test-model"),
        ("Bo", "other:7b"),
    }
    assert f"Model calls: {len(model_server.calls)}. Retries: 1. Defaults: 0." in played.out


def test_a_server_that_silently_cuts_prompts_is_logged_once_on_standard_error(
    tmp_path, model_server
):
    model_server.respond = small_context(4_096, reply=flooding("x"))

    played = nightpact(tmp_path, "play", *ALL_MODELS.split(), **model_server.environment())

    assert played.returncode == 0
    assert played.stderr.count("lower NIGHTPACT_PROMPT_TOKENS") == 1


def test_a_simulation_logs_that_once_too(tmp_path, model_server):
    model_server.respond = small_context(4_096, reply=flooding("x"))

    # In a process of its own, since each logs it only once.
    ran = nightpact(
        tmp_path, "simulate", "--matches=1", *ALL_MODELS.split(), **model_server.environment()
    )

    assert ran.returncode == 0
    assert ran.stderr.count("lower NIGHTPACT_PROMPT_TOKENS") == 1


def test_a_provider_that_stays_down_is_exit_3_and_spoils_no_file(
    run, export, tmp_path, model_server, caplog
):
    export(model_server.environment(outage_patience=0.2))
    model_server.respond = lambda call: failure(503) if model_server.calls[12:] else willing(call)
    (tmp_path / "old.json").write_text("An earlier record.")

    played = run("play --seats llm --out old.json")

    assert played.code == 3
    assert (played.err.count("\n"), caplog.text) == (1, "")
    assert "answering with errors" in played.err
    assert (tmp_path / "old.json").read_text() == "An earlier record."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "chess"], "Choose pact"),
        (["play", "--seed", "x"], "whole number"),
        (["play", "--seats", "Wizard"], "Choose Saint"),
        (["play", "--seats", "Saint", "Snake"], "with commas"),
        (["play", "--multipliers", "1,1.5"], '(given "1.5")'),
        (["play", "--players", "1,000"], "not 1000"),
        (["play", "--seats", "llm"], "OPENAI_API_KEY"),
        (["play", "--names", "Ann,Bo"], "5 to 20"),
        (["play", "--names", "Ada,Аda,Cy,Di,Ed"], "looks too much like"),
        (["play", "--out", "nowhere/match.json"], "Can't write"),
        (["play", "--out", "/dev/full"], "Can't write"),
        (["play", "--colour"], "--help"),
        (["simulate"], "--matches"),
        (["simulate", "--matches", "0"], "from 1"),
        (["recount", "match.json", "--head", "abc123"], "at least the first 20"),
        (["recount", "match.json", "--head", "z" * 64], "hex digits"),
    ],
)
def test_a_bad_argument_gets_one_line_and_exit_2(run, arguments, cause):
    refused = run(*arguments)

    assert (refused.code, refused.err.count("\n")) == (2, 1)
    assert cause in refused.err


def test_a_terminal_that_knows_only_ascii_is_no_crash(tmp_path):
    played = nightpact(tmp_path, "play", "--names", "李雷,Bo,Cy,Di,Ed", PYTHONIOENCODING="ascii")

    assert (played.returncode, played.stderr) == (0, "")
