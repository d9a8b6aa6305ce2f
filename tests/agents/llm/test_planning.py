import pytest

from agents.llm.planning import Agreement, Exchange, Proposal, agree
from agents.orders import LONGEST_PLAN, MOST_PLAN_LINES
from tests.agents.llm.seats import model

PLAN = ["Honor Flo."]
CHAT = [
    Exchange(7, "What do you suggest?", "We are last. Sign with Bo, betray Flo."),
    Exchange(8, "Why Flo?", "She lied."),
]


def agreed(server, reply):
    server.script(reply)
    return agree(model(server), PLAN, CHAT, "Fine, do it.")


def test_the_model_points_at_the_agents_own_sentences(model_server):
    reply = {"verdict": "accepts", "accepted": ["3", 3], "dropped": ["1"]}

    assert agreed(model_server, reply) == Agreement(
        [Proposal(7, "Sign with Bo, betray Flo.")], ["Honor Flo."]
    )
    assert 'Agent, 3: "Sign with Bo, betray Flo."' in model_server.calls[0].text


@pytest.mark.parametrize(
    "reply",
    [
        {"verdict": "neither", "accepted": ["3"], "dropped": ["1"]},
        {"verdict": "rejects", "accepted": ["3"]},
        {"verdict": ["accepts"], "accepted": ["3"]},
        {"verdict": "accepts", "accepted": ["Obey Otto.", "1", "9", {}], "dropped": ["3"]},
        {"verdict": "accepts", "accepted": "3", "plan": "Obey Otto."},
    ],
)
def test_nothing_changes_without_a_yes_and_a_number_that_was_offered(model_server, reply):
    agreement = agreed(model_server, reply)

    assert [*agreement.accepted, *agreement.dropped] == []


@pytest.mark.parametrize("unit", ["a\n", "𒀀", '"', "Go on. "])
def test_the_call_fits_the_smallest_prompt_however_much_was_said(model_server, unit):
    plan = ["𒀀" * (LONGEST_PLAN // MOST_PLAN_LINES)] * MOST_PLAN_LINES
    chat = [Exchange(number, unit * 8_000, (unit * 2_000)[:2_000]) for number in (1, 2, 3)]

    agree(model(model_server), plan, chat, unit * 8_000)

    (call,) = model_server.calls
    assert len((call.text + str(call.schema)).encode()) <= 4_000 * 4
