import json
import subprocess
import sys
from functools import partial

import pytest

import nightpact
from arena.games import GAMES
from arena.record import Record
from arena.recount import recount
from tests.command_line import environment
from tests.model_server import failure

SHORT = {"players": 5, "options": {"multipliers": [1, 1], "talk_windows": 1}}


def is_plain(value):
    if type(value) is dict:
        return all(type(key) is str and is_plain(item) for key, item in value.items())
    if type(value) is list:
        return all(map(is_plain, value))
    return type(value) in (str, int, float, bool, type(None))


def test_it_plays_with_nothing_of_the_site_or_django_and_stores_nothing(tmp_path):
    script = "import nightpact, sys; nightpact.play(players=5); print(*sys.modules)"

    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment(tmp_path / "home"), text=True
    )

    packages = {module.partition(".")[0] for module in printed.split()}
    assert packages & {"nightpact", "tournament", "django", "celery"} == {"nightpact"}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_that_copies_a_stock_one_sees_plain_data_and_plays_the_same_match(game):
    stock = next(iter(nightpact.play(game, seed=1)["seats"].values()))
    expected, seen = nightpact.play(game, seats=stock, seed=1), []

    def copycat(turn):
        move = turn.like(stock)
        seen.append({name: getattr(turn, name) for name in dir(turn) if name[0] != "_"})
        assert is_plain(move)
        return move

    record = nightpact.play(game, seats=[copycat, *[stock] * 3], seed=expected["seed"])

    assert record | {"seats": {}, "given": {}} == expected | {"seats": {}, "given": {}}
    assert is_plain(record)
    recount(Record.read(json.dumps(record)))
    for turn in seen:
        del turn["like"], turn["random"], turn["check"], turn["ask_for_retry"]
        assert turn.keys() == {
            *("me", "round", "window", "options", "standings", "events", "schema", "notes"),
            *("rulebook", "prompt", "reply_schema", "problems"),
        }
        assert is_plain(turn)


def test_a_bot_is_told_no_words_that_were_said_to_others():
    heard = {}

    def whisperer(turn):
        heard.setdefault(turn.me, set()).update(e.get("text") for e in turn.events)
        is_due = (turn.me, turn.window) == ("Ada", "talk")
        return {"say": [{"to": ["Bo"], "text": "Psst."}]} if is_due else {}

    nightpact.play(seats=whisperer, **SHORT)

    assert {name for name in heard if "Psst." in heard[name]} == {"Ada", "Bo"}


def test_notes_and_chance_are_each_players_own_and_start_afresh_each_match():
    def diarist(diaries, turn):
        turn.notes.setdefault("draws", []).append(turn.random.random())
        diaries[turn.me] = turn.notes["draws"]
        return {}

    first, again, other = {}, {}, {}
    for diaries, seed in ((first, 1), (again, 1), (other, 2)):
        nightpact.play(seats=partial(diarist, diaries), seed=seed, **SHORT)

    assert first == again != other
    assert len({draw for draws in first.values() for draw in draws}) == 5 * 6


def test_two_functions_of_one_name_are_two_kinds():
    bots = [lambda turn, name=name: turn.like(name) for name in ("Saint", "Snake")]

    record = nightpact.play(seats=bots, seed=1, **SHORT)

    assert len(set(record["seats"].values())) == 2
    assert record["result"] == nightpact.play(seats="Saint,Snake", seed=1, **SHORT)["result"]


def test_a_bots_exception_is_the_cause_of_the_error():
    with pytest.raises(nightpact.BotError, match=r"test_python_interface\.py, line \d+") as caught:
        nightpact.play(seats=lambda turn: turn.notes["plan"])

    assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"game": "chess"}, "no game called"),
        ({"game": ["Saint"]}, "the game as a string"),
        ({"seats": ["Saint", 3]}, "a string or a function"),
        ({"seats": 5}, "a string or a function, not 5"),
        ({"names": 5, "seats": None}, "a name as a string, not 5"),
        ({"names": range(5)}, "a name as a string"),
        ({"options": {"talk_windows": True}}, "not be true or false"),
        ({"seed": 1.5}, "whole number"),
        ({"options": {"talk": 1}}, "talk: Extra inputs"),
    ],
)
def test_a_bad_argument_is_a_value_error_with_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        nightpact.play(**arguments)


def test_a_model_server_that_stays_down_is_a_connection_error(model_server, export):
    export(model_server.environment())
    model_server.respond = lambda call: failure(401)

    with pytest.raises(ConnectionError, match="OPENAI_API_KEY"):
        nightpact.play(seats="llm,Saint,Saint,Saint,Saint", **SHORT)
