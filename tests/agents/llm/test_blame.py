"""One prompt's fault against the platform's."""

import socket

import pytest

from agents.contract import Cause
from agents.llm import troubles
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.meter import Tally
from agents.llm.providers import Providers
from tests.agents.llm.seats import after_hearing, agent, briefing
from tests.arena.games.pact.script import start
from tests.model_server import Raw, completion, failure, willing

REJECTIONS = {
    "filtered request": failure(400, "The prompt was filtered.", "content_filter"),
    "moderation": failure(403, "Your input was flagged."),
    "filtered reply": completion(None, finish="content_filter"),
    "refusal": completion(None, refusal="I can't help with that."),
}
OVERLOADS = {
    "500": failure(500),
    "503": failure(503),
    "dropped connection": Raw(body="{", headers={"Content-Length": "999"}),
    "error under a 200": Raw(body={"error": {"message": "Upstream failed."}}),
}


def outage_from(agent):
    with pytest.raises(Outage) as raised:
        agent.decide(briefing(after_hearing("Hello.")))
    return raised.value


@pytest.mark.parametrize(
    ("reply", "trouble"),
    [
        (failure(401), troubles.KEY),
        (failure(403), troubles.KEY),
        (failure(402), troubles.QUOTA),
        (failure(429, code="insufficient_quota"), troubles.QUOTA),
        (failure(429), troubles.BUSY),
        (failure(404), troubles.NO_SUCH_MODEL),
        (failure(500), troubles.FAILING),
        (failure(503), troubles.FAILING),
        (failure(400, "Unknown parameter."), troubles.BAD_REQUEST),
        (failure(400, "response_format json_schema is not supported."), troubles.NO_SCHEMAS),
        (Raw(body={"error": {"message": "Upstream failed."}}), troubles.FAILING),
        (Raw(body={"choices": []}), troubles.FAILING),
        (Raw(body={"choices": [{"message": None}]}), troubles.FAILING),
        (Raw(body="<html>Sign in to the hotel wifi</html>"), troubles.FAILING),
        (Raw(body='{"choices": [{"mess'), troubles.FAILING),
        (Raw(body="{", headers={"Content-Length": "999"}), troubles.UNREACHABLE),
        (completion("", finish="error"), troubles.FAILING),
    ],
)
def test_a_server_that_fails_every_call_is_the_platforms_fault(model_server, reply, trouble):
    model_server.respond = lambda call: reply

    assert outage_from(agent(model_server)).trouble == trouble


def test_a_server_that_is_not_there_is_the_platforms_fault():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        provider = Providers.from_environment({"OPENAI_BASE_URL": address}).find("test-model")

        assert (
            outage_from(ModelAgent(Model(provider, "any", Tally()))).trouble == troubles.UNREACHABLE
        )


def test_a_reply_that_trickles_for_ever_is_cut_off_and_is_the_platforms_fault(model_server):
    def trickle():
        while not model_server.closing.wait(0.02):
            yield " "

    model_server.respond = lambda call: Raw(body=trickle())

    assert outage_from(agent(model_server, model_timeout=0.2)).trouble == troubles.SLOW


def test_a_server_without_schemas_is_told_the_setting_and_works_with_it(model_server):
    def no_schemas(call):
        if call.body["response_format"]["type"] == "json_schema":
            return failure(400, "This response_format type is unavailable now")
        return willing(call)

    model_server.respond = no_schemas

    assert "NIGHTPACT_REPLY_FORMAT=json_object" in str(outage_from(agent(model_server)))
    reply = agent(model_server, reply_format="json_object").decide(briefing(start()))
    assert reply.move["say"]
    assert reply.default is None


def test_the_wait_that_a_server_asks_for_is_passed_on_not_slept(model_server):
    model_server.script(failure(429, retry_after="90"))

    assert outage_from(agent(model_server)).retry_after == 90
    assert len(model_server.calls) == 1


@pytest.mark.parametrize("rejection", REJECTIONS | OVERLOADS)
def test_a_rivals_words_that_break_the_call_are_left_out_and_nothing_else(model_server, rejection):
    reply = (REJECTIONS | OVERLOADS)[rejection]
    model_server.respond = lambda call: reply if "POISON" in call.text else willing(call)
    told = briefing(after_hearing("POISON"), orders=("Trust Cy.",), notes="Di is kind.")

    reply_made = agent(model_server).decide(told)

    assert (reply_made.default, reply_made.withheld) == (None, "the talk")
    last = [call.text for call in model_server.prompts if "POISON" not in call.text][-1]
    assert "Trust Cy." in last
    assert "Di is kind." in last
    assert "(1 message left out.)" in last


@pytest.mark.parametrize("where", [{"notes": "POISON"}, {"orders": ("POISON",)}])
def test_no_text_of_the_seats_own_can_pause_a_table_either(model_server, where):
    model_server.respond = lambda call: failure(503) if "POISON" in call.text else willing(call)

    assert agent(model_server).decide(briefing(start(), **where)).default is None


@pytest.mark.parametrize("rejection", REJECTIONS)
def test_a_prompt_rejected_in_every_form_is_a_marked_default(model_server, rejection):
    model_server.respond = lambda call: willing(call) if call.is_probe else REJECTIONS[rejection]

    reply = agent(model_server).decide(briefing(after_hearing("Hello."), notes="Kept."))

    assert (reply.move, reply.default, reply.notes) == ({}, Cause.REJECTED, "Kept.")


@pytest.mark.parametrize("overload", OVERLOADS)
def test_a_server_that_can_manage_only_the_probe_defaults_nobody(model_server, overload):
    model_server.respond = lambda call: willing(call) if call.is_probe else OVERLOADS[overload]

    assert outage_from(agent(model_server)).trouble.passes


def test_a_passing_error_costs_the_agent_nothing(model_server):
    model_server.script(failure(500), failure(502))

    reply = agent(model_server).decide(briefing(after_hearing("Hello.")))

    assert (reply.default, reply.retries) == (None, 0)
    assert len({call.text for call in model_server.prompts}) == 1


def test_a_server_that_sheds_large_requests_costs_no_agent_its_orders(model_server):
    model_server.respond = lambda call: failure(503) if len(call.text) > 4_500 else willing(call)

    with pytest.raises(Outage):
        agent(model_server).decide(briefing(start(), orders=("Trust Cy. " * 300,)))

    assert len(model_server.prompts) == 1


def test_an_order_that_makes_every_call_time_out_cannot_pause_a_table(model_server):
    def slow_if_coached(call):
        if "Think for ever." in call.text:
            model_server.closing.wait()
        return willing(call)

    model_server.respond = slow_if_coached

    reply = agent(model_server, model_timeout=1).decide(
        briefing(start(), orders=("Think for ever.",))
    )

    assert reply.default is None
    assert "your orders" in reply.withheld


def test_a_burst_of_errors_that_spares_the_probe_costs_the_agent_nothing(model_server):
    model_server.script(*[failure(503)] * 9)

    reply = agent(model_server).decide(
        briefing(after_hearing("Hello."), notes="Notes.", orders=("Trust Cy.",))
    )

    assert (reply.default, reply.withheld) == (None, "")
    assert model_server.prompts[-1].text == model_server.prompts[0].text
