"""A seat's own settings, what the record says of them, and the trace."""

import json
from itertools import count
from pathlib import Path

import duckdb
import pandas
import pytest

from agents.cast import PERSONAS
from agents.llm.prompts import ROLE
from nightpact.formats.dollars import fine_dollars
from tests.model_server import KEY, ModelServer, completion, failure, willing

RULES = "--players 5 --multipliers 1 --talk-windows 1 --huddle-windows 1 --seed 1"
RUN = (
    f"simulate {RULES} --seats llm,Saint,Saint,Saint,Saint --jobs 1 --out run.jsonl --trace t.jsonl"
)


@pytest.fixture
def server(model_server, export):
    export(model_server.environment(outage_patience=0))
    return model_server


def lines_of(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def lineup(*seats):
    Path("lineup.toml").write_text("".join(f"[[seat]]\n{seat}\n" for seat in seats))
    return f"{RULES} --lineup lineup.toml --out run.jsonl"


def test_each_seat_is_called_as_its_lineup_says_and_the_record_tells_it(run, export, model_server):
    with ModelServer() as other:
        Path("p.toml").write_text(
            f'[other]\nbase_url = "http://127.0.0.1:{other.server_port}/v1"\n'
            'extra_body = {top_p = 0.5, temperature = 1, user = "hush-hush"}'
        )
        export(model_server.environment(providers="p.toml"))
        flags = lineup(
            'label="Hot"\nplays="llm:big"\nprovider="Ｏther"\ntemperature=0\nreasoning="High"\n'
            'persona="None"\nprompt="Win {always}."\norders="Smile."',
            'plays="llm"',
            'plays="Saint, Saint, Saint"',
        )

        assert run(f"play {flags} --trace t.jsonl").code == 0

    hot, plain = other.prompts[0], model_server.prompts[0]
    assert {(c.body["temperature"], c.body["reasoning_effort"]) for c in other.calls} == {
        (0, "high")
    }
    assert "temperature" not in plain.body
    assert hot.text.startswith("Win {always}. Text in double quotes")
    assert (ROLE in hot.text, "Your persona" in hot.text, ROLE in plain.text) == (
        False,
        False,
        True,
    )
    given = lines_of("run.jsonl")[0]["given"]
    settings = given["Ada"].pop("settings")
    assert given.keys() == {"Ada", "Bo"}
    assert given["Ada"] == {
        "plays": "llm:big@other",
        "red_lines": [],
        "orders": ["Smile."],
        "persona": "",
        "prompt": "Win {always}.",
    }
    assert [settings[key] for key in ("provider", "temperature", "reasoning")] == [
        "other",
        0,
        "high",
    ]
    assert settings["extra_body"] == {"top_p": 0.5, "user": "[hidden]"}
    assert given["Bo"]["persona"] == PERSONAS[1]
    assert PERSONAS[1] in plain.text
    assert "hush-hush" not in Path("t.jsonl").read_text()


@pytest.mark.parametrize(
    ("seat", "cause"),
    [
        ('plays="Saint"\ntemperature=1', "has no use for temperature"),
        ('plays="Saint"\nprompt="Win."', "has no use for prompt"),
        ('plays="llm"\ntemperature=3', "temperature: Input should be less"),
        ('plays="llm"\ntemperature=true', "a number from 0 to 2"),
        ('plays="llm"\nreasoning="lots"', "reasoning: Input should be"),
        ('plays="llm:big"\nprovider="nowhere"', 'no provider called "nowhere"'),
    ],
)
def test_a_setting_that_could_do_nothing_is_refused_before_any_call(run, server, seat, cause):
    ran = run(f"play {lineup(seat)}")

    assert (ran.code, server.calls) == (2, [])
    assert cause in ran.err


@pytest.mark.parametrize("change", ["temperature=0", 'prompt=""', 'reasoning="low"'])
def test_a_run_is_not_carried_on_once_a_label_has_changed(run, server, change):
    seat, bots = 'label="A"\nplays="llm"', 'plays="Saint, Saint, Saint, Saint"'
    assert run(f"simulate --matches 1 {lineup(seat, bots)}").code == 0

    ran = run("simulate --matches 2 " + lineup(f"{seat}\n{change}", bots))

    assert (ran.code, "is from another run" in ran.err) == (2, True)


def test_the_trace_has_every_call_as_it_was_sent_and_answered(run, server):
    usage = {"prompt_tokens": 900, "completion_tokens": 100}
    text = '<think>Hm.</think>{"thought": "Charm Bo.", "sign": [["bo", "cy"]]}'
    server.script("No.", completion(text, usage=usage, reasoning_content="Let me see."))

    assert run(f"{RUN} --matches 1").code == 0

    calls, (record,) = lines_of("t.jsonl"), lines_of("run.jsonl")
    assert sorted(str(call["request"]) for call in calls) == sorted(
        str(one.body) for one in server.calls
    )
    refused, played, *_ = moves = [call for call in calls if not call["is_test"]]
    assert (refused["reply"], refused["move"], refused["window"]) == ("No.", None, 1)
    assert [
        played[key] for key in ("match", "window", "player", "reply", "reasoning", "thought")
    ] == [*(1, 1, "Ada", text, "Let me see.", "Charm Bo.")]
    assert (played["input_tokens"], played["microdollars"]) == (900, 140)
    assert played["seconds"] > 0
    assert sum(call["microdollars"] for call in moves) == record["microdollars"]["Ada"]
    assert [json.loads(call["move"]) for call in moves if call["move"]] == [
        window["moves"]["Ada"] for window in record["windows"] if "Ada" in window["moves"]
    ]
    assert len(pandas.read_json("t.jsonl", lines=True)) == len(calls)
    assert duckdb.sql("SELECT count(request.model) FROM 't.jsonl'").fetchall() == [(len(calls),)]


def test_a_run_that_stops_and_carries_on_keeps_every_call_and_no_key(run, server):
    assert run(f"{RUN} --matches 1").code == 0
    moves = count()
    server.respond = lambda call: (
        failure(401, f"{KEY} is wrong.") if call.is_move and next(moves) else willing(call)
    )
    assert run(f"{RUN} --matches 2").code == 3
    stopped = [call for call in lines_of("t.jsonl") if call["match"] == 2]
    with Path("t.jsonl").open("a") as trace:
        trace.write('{"abandoned": false, "run": "1", "ma')
    server.respond = lambda call: willing(call) | ({"thought": KEY} if call.is_move else {})

    assert run(f"{RUN} --matches 2").code == 0

    calls = lines_of("t.jsonl")
    kept = [(c["match"], c["window"]) for c in calls if c["move"] and not c["abandoned"]]
    assert [call for call in calls if call["abandoned"]] == stopped
    assert "[key] is wrong" in stopped[-1]["response"]
    assert len(calls) == len(server.calls)
    assert kept == [
        (match, number)
        for match, record in enumerate(lines_of("run.jsonl"), 1)
        for number, window in enumerate(record["windows"], 1)
        if record["given"].keys() & window["moves"]
    ]
    assert KEY not in Path("t.jsonl").read_text()


def test_the_calls_of_a_run_that_was_killed_are_marked_as_it_carries_on(run, server):
    run(f"{RUN} --matches 2")
    Path("run.jsonl").write_text(Path("run.jsonl").read_text().splitlines()[0] + "\n")

    run(f"{RUN} --matches 2")

    second = [call["abandoned"] for call in lines_of("t.jsonl") if call["match"] == 2]
    assert second == [True] * (len(second) // 2) + [False] * (len(second) // 2)


@pytest.mark.parametrize("held", ["My notes", "My notes\n", "--seed 2", "--seats llm,Snake"])
def test_a_file_that_is_not_this_runs_trace_is_left_alone(run, server, held):
    if held.startswith("--"):
        run(f"{RUN} --matches 1 {held} --out other.jsonl")
    else:
        Path("t.jsonl").write_text(held)
    before = Path("t.jsonl").read_bytes()

    ran = run(f"{RUN} --matches 1")

    assert (ran.code, Path("t.jsonl").read_bytes()) == (2, before)
    assert "Give --trace another path" in ran.err


def test_the_trace_is_not_written_over_the_records(run, server):
    assert "given for two things" in run(f"{RUN} --matches 1 --trace ./run.jsonl").err


def test_the_bill_of_a_match_counts_the_test_calls_of_every_setting_of_one_model(run, server):
    flags = lineup('plays="llm"', 'plays="llm"\ntemperature=0', 'plays="Saint, Saint, Saint"')

    played = run(f"play {flags} --trace t.jsonl")

    billed = sum(call["microdollars"] for call in lines_of("t.jsonl"))
    assert f"test-model cost {fine_dollars(billed)}," in played.out
