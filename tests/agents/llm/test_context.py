"""Servers whose context is smaller than the prompt."""

import json

import pytest

from agents.cuts import Squeeze
from agents.llm import context, troubles
from agents.llm.faults import Outage
from tests.agents.llm.seats import agent, briefing
from tests.arena.games.pact.script import NAMES, start
from tests.model_server import completion, failure, small_context, willing

REFUSALS = {
    "OpenAI": failure(400, "Your input is too long.", "context_length_exceeded"),
    "vLLM": failure(400, "This model's maximum context length is 12288 tokens."),
    "llama.cpp": failure(400, "the request exceeds the available context size"),
    "a proxy": failure(413),
    "a minute's allowance": failure(429, "Request too large for this model's TPM limit."),
}


def flooded(windows=3, letter="word "):
    match = start()
    for number in range(windows):
        speech = {"to": "all", "text": f"{number}{letter * 500}"[:500]}
        match.play({name: {"say": [speech] * 4} for name in NAMES[1:10]})
    return briefing(match, orders=("Trust Cy.",))


def counting(tokens, made=50):
    def respond(call):
        usage = {"prompt_tokens": tokens(call), "completion_tokens": made}
        return completion(json.dumps(willing(call)), usage=usage)

    return respond


def moves(server):
    return [call for call in server.calls if call.is_move]


@pytest.mark.parametrize("size", [12_288, 10_000, 8_192])
@pytest.mark.parametrize("halves", [False, True], ids=["cut to its size", "cut to half"])
def test_a_reply_to_a_prompt_that_was_silently_cut_is_never_played(model_server, size, halves):
    model_server.respond = small_context(size, halves=halves)

    reply = agent(model_server).decide(flooded())

    first, *_, last = moves(model_server)
    assert len(first.text) // 4 > size > len(last.text) // 4
    assert (reply.squeeze, reply.default, reply.withheld) == (Squeeze.SERVER, None, "")
    assert "Trust Cy." in last.text


@pytest.mark.parametrize("to_filler", [{}, {"finish": None, "content": "O"}, {"refusal": "No."}])
def test_only_the_count_of_a_probe_matters_and_not_what_the_model_says(model_server, to_filler):
    def respond(call):
        if not call.text.startswith("Say OK."):
            return small_context(8_192)(call)
        usage = {"prompt_tokens": min(len(call.text) // 4, 8_192), "completion_tokens": 1}
        return completion(**{"content": ""} | to_filler, usage=usage)

    model_server.respond = respond

    reply = agent(model_server).decide(flooded())

    assert (reply.squeeze, reply.default) == (Squeeze.SERVER, None)
    assert any(call.text.startswith("Say OK.") for call in model_server.calls)


def test_a_context_of_an_odd_size_is_found_out_when_two_prompts_count_the_same(model_server):
    model_server.respond = small_context(14_321)
    player = agent(model_server)

    player.decide(flooded(letter="words"))

    assert player.decide(flooded(4, letter="words")).squeeze is Squeeze.SERVER


def test_a_reply_that_pushes_the_rules_out_of_the_context_is_not_played(model_server):
    told = flooded(2)
    agent(model_server).decide(told)
    tokens = len(model_server.calls.pop().text) // 4
    model_server.respond = small_context(12_288, made=12_288 - tokens + 10)

    assert agent(model_server).decide(told).squeeze is Squeeze.SERVER


def test_a_script_of_a_token_a_byte_cannot_pause_a_server_that_is_set_up_rightly(model_server):
    def tokens(text):
        return sum(0.25 if letter.isascii() else 3 for letter in text)

    model_server.respond = small_context(8_192, tokens=tokens)

    reply = agent(model_server, prompt_tokens=4_000).decide(flooded(1, letter="雷"))

    assert reply.default is None
    assert tokens(moves(model_server)[-1].text) < 8_192


def test_a_context_too_small_for_the_rules_is_the_platforms_fault(model_server):
    model_server.respond = small_context(1_024)

    with pytest.raises(Outage) as raised:
        agent(model_server).decide(flooded())

    assert raised.value.trouble == troubles.TOO_LARGE


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_prompt_refused_for_its_size_loses_what_was_read_and_not_the_new_talk(
    model_server, refusal
):
    model_server.respond = lambda c: REFUSALS[refusal] if len(c.text) > 45_000 else willing(c)

    reply = agent(model_server).decide(flooded())

    assert (reply.squeeze, reply.cuts, reply.withheld) == (Squeeze.SERVER, (), "")


def test_a_filter_that_echoes_a_players_words_is_not_taken_for_a_full_context(model_server):
    echo = failure(400, "Flagged: maximum context length")
    model_server.respond = lambda call: echo if "context length" in call.text else willing(call)

    reply = agent(model_server).decide(briefing(start(), orders=("maximum context length",)))

    assert (reply.squeeze, reply.default, reply.withheld) == (None, None, "order 1")


def test_an_honest_count_costs_no_probe(model_server):
    model_server.respond = counting(lambda call: 2_345)

    reply = agent(model_server).decide(briefing(start()))

    assert (reply.squeeze, len(model_server.calls)) == (None, 1)


def test_a_round_count_from_a_large_context_costs_one_probe_for_all_such(model_server):
    model_server.respond = counting(lambda call: 3_000 if call.is_move else len(call.text) // 4)
    player = agent(model_server)

    replies = [player.decide(briefing(start(), name)) for name in NAMES[:5]]

    assert [reply.squeeze for reply in replies] == [None] * 5
    assert len(model_server.calls) == 5 + 1


def test_a_server_that_counts_every_prompt_alike_is_not_blamed(model_server):
    model_server.respond = counting(lambda call: 2_000)

    assert agent(model_server).decide(flooded()).squeeze is None


def test_a_server_that_is_given_more_room_is_soon_believed(model_server, monkeypatch):
    model_server.respond = small_context(12_288)
    agent(model_server).decide(flooded())
    model_server.respond = small_context(16_384)
    monkeypatch.setattr(context, "TRUSTED_FOR", 0)

    assert agent(model_server).decide(flooded(4)).squeeze is Squeeze.SERVER
    assert len(moves(model_server)[-1].text) // 4 > 11_000


def refusing(call):
    return REFUSALS["vLLM"] if len(call.text) > 45_000 else willing(call)


@pytest.mark.parametrize("respond", [small_context(12_288), refusing], ids=["cuts", "refuses"])
def test_later_moves_start_at_the_size_that_was_learned_and_warn_their_speakers(
    model_server, respond
):
    model_server.respond = respond
    player = agent(model_server)
    player.decide(flooded())
    model_server.calls.clear()

    replies = [player.decide(flooded()), player.decide(briefing(start()))]

    assert [reply.squeeze for reply in replies] == [Squeeze.SERVER, None]
    assert ["Prompts are small here" in call.text for call in model_server.calls] == [True, True]
