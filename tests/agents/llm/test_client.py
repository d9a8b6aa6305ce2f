import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.llm.client import Model
from agents.llm.faults import CutShort, Outage
from agents.llm.meter import Reading, Tally
from agents.llm.provider import DEFAULT_MODEL
from agents.llm.request import PromptMessage, Request
from tests.agents.llm.seats import agent, briefing, model
from tests.arena.games.pact.script import start
from tests.model_server import KEY, completion, failure

HELLO = Request((PromptMessage("user", "Hello there."),), room=100)


def test_a_night_call_asks_for_a_strict_schema_made_from_the_menu_and_gives_no_tools(model_server):
    told = briefing(start())

    agent(model_server).decide(told)

    (call,) = model_server.calls
    assert call.body.keys() == {"model", "messages", "max_completion_tokens", "response_format"}
    assert call.body["response_format"]["json_schema"]["strict"] is True
    assert told.menu.parts().items() <= call.parts.items()
    assert call.headers["Authorization"] == f"Bearer {KEY}"


def test_only_the_default_model_is_told_to_reason_less_unless_it_is_set(model_server):
    Model(model_server.provider(model=DEFAULT_MODEL), Tally()).ask(HELLO)
    model(model_server).ask(HELLO)
    model(model_server, reasoning="High").ask(HELLO)

    efforts = [call.body.get("reasoning_effort") for call in model_server.calls]
    assert efforts == ["low", None, "high"]


def test_calls_beyond_the_limit_wait_and_the_wait_does_not_count_against_them(model_server):
    lock, running, most = threading.Lock(), [], []

    def slowly(call):
        with lock:
            running.append(call)
            most.append(len(running))
        time.sleep(0.25)
        running.pop()
        return "Hello."

    model_server.respond = slowly
    two_at_once = model(model_server, model_concurrency=2, model_timeout=1.5)
    model(model_server).ask(HELLO)

    with ThreadPoolExecutor(14) as pool:
        assert list(pool.map(two_at_once.ask, [HELLO] * 14)) == ["Hello."] * 14
    assert max(most) == 2


def test_usage_is_metered_as_reported_or_else_estimated(model_server):
    usage = {"prompt_tokens": 90, "completion_tokens": 7}
    model_server.script(
        completion("Hi.", usage=usage | {"prompt_tokens_details": {"cached_tokens": 64}}),
        completion("Hi.", usage=None),
    )
    asked = model(model_server)

    asked.ask(HELLO)
    asked.ask(HELLO)

    reported, estimated = asked.meter.readings
    assert reported == Reading(
        HELLO, input_tokens=90, cached_tokens=64, output_tokens=7, answered=True, counted=True
    )
    assert estimated.input_tokens == len("Hello there.") // 4


def test_a_key_that_the_server_echoes_reaches_no_log_and_no_message(model_server, caplog):
    model_server.script(failure(401, f"Incorrect API key provided: {KEY}"))

    with caplog.at_level(logging.INFO), pytest.raises(Outage) as raised:
        model(model_server).ask(HELLO)

    assert "Incorrect API key" in caplog.text
    assert KEY not in caplog.text + str(raised.value) + repr(model(model_server))


def test_the_limit_on_a_reply_can_go_by_the_only_name_that_ollama_reads(model_server):
    model(model_server, reply_tokens_field="max_tokens").ask(HELLO)

    assert model_server.calls[0].body["max_tokens"] == 100
    assert "max_completion_tokens" not in model_server.calls[0].body


def test_running_out_of_room_is_metered_as_a_full_reply_when_it_comes_as_an_error(model_server):
    model_server.script(failure(400, "The output limit was reached."))
    asked = model(model_server)

    with pytest.raises(CutShort):
        asked.ask(Request((PromptMessage("user", "Think." * 100),), room=500))

    (reading,) = asked.meter.readings
    assert (reading.input_tokens, reading.output_tokens) == (150, 500)


def test_a_request_is_json_with_the_providers_extra_fields_last(model_server):
    extra = {"top_k": 4, "reasoning_effort": None}
    provider = model_server.provider(reasoning="low").model_copy(update={"extra_body": extra})
    text = 'Ça va? "Oui" \\ \x00 \u2028 🌙'

    Model(provider, Tally()).ask(Request((PromptMessage("user", text),), room=100))

    (call,) = model_server.calls
    assert call.headers["Content-Type"] == "application/json"
    assert call.body == {
        "model": "test-model",
        "max_completion_tokens": 100,
        "messages": [{"role": "user", "content": text}],
        **extra,
    }
