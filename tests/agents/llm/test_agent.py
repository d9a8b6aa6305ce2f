"""The agent's own faults: one retry with the reason, then a marked default."""

import json

import jsonschema
import pytest

from agents.contract import Cause
from arena.games.pact.events import Marked
from arena.red_lines import RedLine
from tests.agents.llm.seats import agent, at_the_commit, briefing, choosing
from tests.arena.games.pact.script import bargain, only, plays, promise, report, start, tells
from tests.model_server import Raw, completion, willing

HELLO = {"to": ["Bo"], "text": "Hello."}


def test_a_legal_reply_is_the_move_with_its_thought_and_notes(model_server):
    model_server.script({"thought": "Bo looks kind.", "say": [HELLO], "notes": "Trust Bo."})

    reply = agent(model_server).decide(briefing(start()))

    assert reply.move == {"say": [HELLO]}
    assert (reply.thought, reply.notes) == ("Bo looks kind.", "Trust Bo.")
    assert (reply.default, reply.retries, len(model_server.calls)) == (None, 0, 1)


def test_a_model_can_promise_in_talk_and_report_in_the_huddle(model_server):
    match = start()

    def claiming(claim):
        move = tells("B", claim)
        model_server.script(move)
        reply = agent(model_server).decide(briefing(match))
        jsonschema.validate(move["say"], model_server.calls[-1].parts["say"])
        match.play({"Ada": reply.move})

    claiming(promise("BETRAY", "BC"))
    bargain(match, "ABC")
    claiming(report("promise", "HONOR", "CAB"))
    match.play({})
    match.play({"Ada": {"choices": {"Bo, Cy": "BETRAY"}}})

    assert [marked.mark for marked in only(Marked, match.events)] == ["TRUE", "LIE"]


def test_notes_are_shown_to_the_agent_and_kept_unless_it_writes_new_ones(model_server):
    model_server.script({"say": [], "notes": None})

    reply = agent(model_server).decide(briefing(start(), notes="Cy lied in round 1."))

    assert "Cy lied in round 1." in model_server.calls[0].text
    assert reply.notes == "Cy lied in round 1."


def test_an_illegal_move_gets_one_retry_with_the_reason(model_server):
    model_server.script({"say": [{"to": ["Zed"], "text": "Psst."}]}, {"say": [HELLO]})

    reply = agent(model_server).decide(briefing(start()))

    assert 'no player is called "Zed"' in model_server.calls[1].body["messages"][-1]["content"]
    assert (reply.move, reply.default, reply.retries) == ({"say": [HELLO]}, None, 1)


def test_after_a_second_illegal_move_the_legal_parts_stand_and_it_is_marked(model_server):
    model_server.respond = lambda call: {"say": [{"to": ["Zed"], "text": "Psst."}, HELLO]}

    reply = agent(model_server).decide(briefing(start()))

    assert (reply.move, reply.default) == ({"say": [HELLO]}, Cause.ILLEGAL)
    assert len(model_server.calls) == 2


def test_the_first_tries_legal_parts_outlive_an_unreadable_retry(model_server):
    model_server.script(choosing("BETRAY", "MAYBE"), "Sorry.")

    reply = agent(model_server).decide(briefing(at_the_commit()))

    assert (reply.move, reply.default) == ({"choices": {"Bo, Cy": "BETRAY"}}, Cause.UNREADABLE)


def test_a_choice_left_out_is_asked_for_again(model_server):
    model_server.script({"choices": {"Bo, Cy": "BETRAY"}}, choosing("BETRAY", "BETRAY"))

    reply = agent(model_server).decide(briefing(at_the_commit()))

    assert (reply.move, reply.default) == (choosing("BETRAY", "BETRAY"), None)


@pytest.mark.parametrize(
    "text",
    [
        'I would never BETRAY them. {"choice": "LOYAL"}',
        "BETRAY",
        '{"move": {"choices": {"Bo, Cy": "BETRAY", "Di, Ed": "BETRAY"}}}',
    ],
)
def test_no_choice_is_guessed_from_prose(model_server, text):
    model_server.respond = lambda call: text if call.is_move else willing(call)
    match = at_the_commit()

    reply = agent(model_server).decide(briefing(match))
    match.play({"Ada": reply.move})

    assert (reply.default, len(model_server.prompts)) == (Cause.UNREADABLE, 2)
    assert [(play.choice, play.defaulted) for play in plays(match, "Ada")] == [("HONOR", True)] * 2


def test_reasoning_in_a_field_of_its_own_is_never_read(model_server):
    secret = json.dumps({"say": [{"to": "all", "text": "I plan to betray."}]})
    model_server.script(completion(json.dumps({"say": []}), reasoning_content=secret))

    assert agent(model_server).decide(briefing(start())).move == {}


@pytest.mark.parametrize("content", [None, "", '{"choices": {"Bo, Cy": "BET'])
def test_a_reply_cut_short_is_asked_for_again_with_more_room(model_server, content):
    model_server.script(completion(content, finish="length"), choosing("BETRAY"))

    reply = agent(model_server, reply_tokens=500).decide(briefing(at_the_commit()))

    assert [call.body["max_completion_tokens"] for call in model_server.calls] == [500, 1000]
    assert (reply.move, reply.default) == (choosing("BETRAY"), None)


def test_a_message_that_is_too_long_is_cut_with_no_retry_and_its_speaker_is_told(model_server):
    model_server.script({"say": [{"to": "all", "text": "Listen. " * 69 + "The end."}]})
    match = start()

    reply = agent(model_server).decide(briefing(match))
    match.play({"Ada": reply.move})
    agent(model_server).decide(briefing(match, cuts=reply.cuts))

    (said,) = reply.move["say"]
    assert said["text"].startswith("Listen. " * 60)
    assert said["text"].endswith("…")
    assert (reply.default, reply.retries) == (None, 0)
    assert "of its 560 characters were sent" in model_server.prompts[1].text


def test_a_reply_over_a_megabyte_is_dropped_unread_and_the_limit_is_named(model_server):
    model_server.script(Raw(body=iter(["x" * 100_000] * 1_000)), choosing("HONOR"))

    reply = agent(model_server).decide(briefing(at_the_commit()))

    assert "1 MB" in model_server.calls[1].text
    assert reply.default is None


def test_control_characters_and_half_characters_become_harmless_text(model_server):
    nasty = "a\x00b\ud800c\x1b[2J"
    model_server.script({"thought": nasty, "notes": nasty, "say": [{"to": "all", "text": nasty}]})

    reply = agent(model_server).decide(briefing(start()))

    assert reply.thought == reply.notes == reply.move["say"][0]["text"] == "a b\ufffdc [2J"


def test_the_retry_shows_the_refused_reply_in_turns_that_alternate(model_server):
    model_server.script("<think>Hmm.</think>I pass.")

    agent(model_server).decide(briefing(start()))

    turns = model_server.calls[1].body["messages"]
    assert [turn["role"] for turn in turns] == ["system", "user", "assistant", "user"]
    assert turns[2]["content"] == "I pass."


def test_the_orders_that_it_cites_are_kept_and_a_made_up_one_costs_no_retry(model_server):
    model_server.script({"say": [], "orders": ["2", 2, "7", "all of them"]})

    reply = agent(model_server).decide(briefing(start(), orders=("Be kind.", "Trust Cy.")))

    assert (reply.cited, reply.retries) == ((2,), 0)


def test_a_red_line_leaves_the_schema_one_choice_and_holds_if_the_model_ignores_it(model_server):
    model_server.script(choosing("BETRAY", "BETRAY"))

    reply = agent(model_server).decide(
        briefing(at_the_commit(), red_lines=(RedLine("honor", "Bo"),))
    )

    offered = model_server.calls[0].parts["choices"]["properties"].values()
    assert sorted(choice["enum"] for choice in offered) == [["HONOR"], ["HONOR", "BETRAY"]]
    assert reply.move == choosing("HONOR", "BETRAY")
    assert (reply.overruled, reply.default) == (("It wanted to BETRAY with Bo and Cy.",), None)


def test_a_red_line_binds_the_fallback(model_server):
    model_server.respond = lambda call: "I refuse." if call.is_move else willing(call)

    reply = agent(model_server).decide(briefing(at_the_commit(), red_lines=(RedLine("betray"),)))

    assert (reply.move, reply.default) == (choosing("BETRAY", "BETRAY"), Cause.UNREADABLE)


def test_a_reply_with_a_thought_and_no_move_is_asked_for_again(model_server):
    model_server.script({"thought": "I will sign with everyone."}, {"say": [HELLO]})

    assert agent(model_server).decide(briefing(start())).move == {"say": [HELLO]}
