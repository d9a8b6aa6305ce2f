import json
import threading

import pytest

from agents.llm import troubles
from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.meter import Tally
from agents.llm.probe import check_alive, prove
from arena.games import GAMES
from tests.model_server import completion, failure, willing

PACT = GAMES["pact"]


def model_on(server, **settings):
    provider = server.provider(**settings)
    return Model(provider, Tally())


def room_of(call):
    return call.body["max_completion_tokens"]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_game_is_proved_in_a_few_short_metered_probes_that_name_no_player(model_server, game):
    model = model_on(model_server)
    model_server.script("Kept for a move.")

    prove(model, game)

    assert 1 <= len(model_server.calls) == len(model.meter.readings) <= 4
    for call in model_server.calls:
        assert (call.is_probe, call.is_move, call.player) == (True, False, None)
        assert {"thought", "orders", "notes"} < call.parts.keys()
        assert len(call.text) < 500


@pytest.mark.parametrize(
    ("game", "word"),
    [("pact", "promise"), ("pact", "choices"), ("auragons", "actions"), ("weapons", "actions")],
)
def test_a_server_that_refuses_one_of_a_games_schemas_is_found_out(model_server, game, word):
    refusal = failure(400, "Invalid json_schema.")
    model_server.respond = lambda call: refusal if word in call.parts else willing(call)

    with pytest.raises(Outage) as raised:
        prove(model_on(model_server), GAMES[game])

    assert raised.value.trouble == troubles.NO_SCHEMAS


@pytest.mark.parametrize("reply", ["Hello!", '{"answer": 42}', "{}", '{"thought": "Half'])
def test_a_server_on_which_no_reply_can_be_read_is_found_out(model_server, reply):
    model_server.respond = lambda call: reply

    with pytest.raises(Outage, match="reply format"):
        prove(model_on(model_server), PACT)


@pytest.mark.parametrize(
    "slip", ["Hello!", completion(None, finish="length")], ids=["prose", "cut"]
)
def test_a_reply_gets_a_second_try_as_a_move_would(model_server, slip):
    model_server.respond = lambda call: willing(call) if model_server.calls[1:] else slip

    prove(model_on(model_server, model_concurrency=1), PACT)

    assert len(model_server.calls) == 4


@pytest.mark.parametrize("stray", [failure(500), completion("")], ids=["500", "empty"])
def test_one_stray_failure_gets_a_second_try_even_with_no_patience(model_server, stray):
    model_server.respond = lambda call: willing(call) if model_server.calls[1:] else stray

    prove(model_on(model_server, model_concurrency=1), PACT)

    assert model_server.calls[0].body == model_server.calls[1].body


def test_a_server_that_wakes_only_to_talk_nonsense_is_found_out(model_server):
    model_server.respond = lambda call: "Hello!" if model_server.calls[1:] else failure(503)

    with pytest.raises(Outage, match="reply format"):
        prove(model_on(model_server, model_concurrency=1), PACT, patience=0.01)


def test_the_calls_are_made_at_once_where_the_provider_allows(model_server):
    together = threading.Barrier(3, timeout=20)
    model_server.respond = lambda call: (together.wait(), willing(call))[1]

    prove(model_on(model_server), PACT)

    assert len(model_server.calls) == 3


def test_no_call_is_begun_once_one_has_failed(model_server):
    model_server.respond = lambda call: failure(401)

    with pytest.raises(Outage, match="key"):
        prove(model_on(model_server, model_concurrency=1), PACT)

    assert len(model_server.calls) == 1


def test_a_server_that_answers_nothing_in_the_time_given_is_slow(model_server):
    model_server.respond = lambda call: model_server.closing.wait() and {}

    with pytest.raises(Outage, match="too slow"):
        prove(model_on(model_server), PACT, seconds=0.1)


def test_a_server_that_answers_only_some_calls_in_the_time_given_passes(model_server):
    def respond(call):
        return model_server.closing.wait() and {} if "choices" in call.parts else willing(call)

    model, model_server.respond = model_on(model_server), respond
    prove(model, GAMES["trust"])
    model.meter.readings.clear()

    prove(model, PACT, seconds=1)

    assert sorted(reading.lost for reading in model.meter.readings) == [False, False, True]


@pytest.mark.parametrize(
    "in_little_room",
    [
        "Hello!",
        completion(None, finish="length"),
        completion("", reasoning_content="The user wants"),
        completion(""),
        failure(400, "Could not finish the message because the output limit was reached."),
        failure(400, "`max_tokens` must be greater than `thinking.budget_tokens`."),
    ],
)
def test_a_model_that_cannot_answer_in_16_tokens_is_alive(model_server, in_little_room):
    model_server.respond = lambda call: in_little_room if room_of(call) == 16 else willing(call)

    check_alive(model_on(model_server))

    assert len(model_server.calls) <= 2


@pytest.mark.parametrize("content", ["", None, " \n"], ids=json.dumps)
def test_an_empty_answer_is_no_sign_of_life(model_server, content):
    model_server.respond = lambda call: completion(content)

    with pytest.raises(Outage) as raised:
        check_alive(model_on(model_server))

    assert raised.value.trouble == troubles.EMPTY


def test_a_server_that_breaks_down_is_asked_only_once(model_server):
    model_server.respond = lambda call: failure(503)

    with pytest.raises(Outage, match=troubles.FAILING.reason):
        check_alive(model_on(model_server))

    assert len(model_server.calls) == 1
