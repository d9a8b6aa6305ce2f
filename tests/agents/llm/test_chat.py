import pytest

from agents.contract import Coaching
from agents.llm.chat import Conversation, Line, answer
from agents.llm.faults import Rejected
from tests.agents.llm.seats import model
from tests.arena.games.pact.script import PACT, play_nights, start
from tests.model_server import completion, failure, willing


def conversation(*texts):
    """Lines that start with a dash are the agent's."""
    match = play_nights(start(), "AbC")
    lines = [Line(not text.startswith("-"), text.lstrip("-")) for text in texts]
    return Conversation(
        PACT, match.terms.rulebook, "Ada", match.view_by_day("Ada"), "", Coaching(), "", lines
    )


def test_the_agent_answers_knowing_the_game_so_far(model_server):
    model_server.script("<think>Be brave.</think>Bo did.")

    assert answer(model(model_server), conversation("Who betrayed you?")) == "Bo did."
    assert "Bo BETRAY +6" in model_server.calls[0].text


def test_turns_alternate_and_the_oldest_go_first_when_they_do_not_fit(model_server):
    talk = conversation("x" * 8_000, "-Old.", "y" * 8_000, "-Yes.", "One.", "Two.")

    answer(model(model_server), talk)

    turns = [
        (turn["role"], turn["content"][:10]) for turn in model_server.calls[0].body["messages"]
    ]
    assert turns[1:] == [("user", "y" * 10), ("assistant", "Yes."), ("user", "One.\n\nTwo.")]


def test_an_answer_that_ran_out_of_room_is_still_given(model_server):
    model_server.script(completion("As I was say", finish="length"))

    assert answer(model(model_server), conversation("Well?")) == "As I was say"


def test_a_coachs_words_that_break_the_call_are_no_outage(model_server):
    model_server.respond = lambda call: failure(503) if "POISON" in call.text else willing(call)

    with pytest.raises(Rejected):
        answer(model(model_server), conversation("POISON"))
