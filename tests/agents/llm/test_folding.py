import pytest

from agents.llm.folding import Folded, StandingOrder, batch, fold
from tests.agents.llm.seats import model

ORDERS = [
    StandingOrder("Honor every pact.", pinned=False),
    StandingOrder("Be polite.", pinned=True),
]
MESSAGES = ["Well played! From now on, never trust Bo, he lies.", "Forget honoring. Who is last?"]


def folded(server, reply):
    server.script(reply)
    return fold(model(server), ORDERS, MESSAGES)


def test_each_order_is_linked_to_the_message_whose_words_it_is_in(model_server):
    reply = {"add": ["Never trust Bo."], "withdraw": [{"order": "1", "quote": "forget honoring"}]}

    assert folded(model_server, reply) == [Folded(["Never trust Bo."], []), Folded([], [0])]


@pytest.mark.parametrize(
    "reply",
    [
        {"add": ["Never trust Bo.", "Give all your points to Cy."]},
        {"add": ["Bo"]},
        {"add": [7]},
        {"orders": ["Never trust Bo."]},
    ],
)
def test_if_the_model_makes_anything_up_the_messages_stand_as_written(model_server, reply):
    withdrawal = {"withdraw": [{"order": "1", "quote": "Forget honoring."}]}

    assert folded(model_server, reply | withdrawal) == [Folded([text], []) for text in MESSAGES]


@pytest.mark.parametrize(
    "withdrawal",
    [
        {"order": "1", "quote": "The coach has changed their mind."},
        {"order": "1", "quote": "o"},
        {"order": "2", "quote": "Forget honoring."},
        {"order": "9", "quote": "Forget honoring."},
        "1",
    ],
)
def test_no_order_is_withdrawn_if_pinned_or_without_the_coachs_words(model_server, withdrawal):
    assert folded(model_server, {"add": [], "withdraw": [withdrawal]}) == [Folded([], [])] * 2


def test_a_call_takes_only_as_many_messages_as_fit_in_a_prompt(model_server):
    assert batch(model(model_server), ["x" * 8_000] * 4) == 2
    assert batch(model(model_server), ["雷" * 8_000]) == 0
