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

    assert folded(model_server, reply) == [
        Folded(["From now on, never trust Bo, he lies."], []),
        Folded([], [0]),
    ]


@pytest.mark.parametrize(
    ("message", "taken"),
    [
        ("Do not ever betray Di.", "betray Di"),
        ("Always betray Pim", "Always betray Tam"),
        ("Never trust Dr. No.", "Never trust Dr."),
        ("Bo lies. Never sign with him.", "Bo lies. Never sign with him"),
        ("永远不要相信李雷。", "不要相信李雷"),
    ],
)
def test_an_order_is_the_coachs_whole_sentence_whatever_the_model_makes_of_it(
    model_server, message, taken
):
    model_server.script({"add": [taken, taken]})

    (outcome,) = fold(model(model_server), [], [f"Good morning! {message}"])

    assert outcome.added == [message]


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
        {"order": "1", "quote": "Who is last?"},
        {"order": "2", "quote": "Forget honoring."},
        {"order": "9", "quote": "Forget honoring."},
        "1",
    ],
)
def test_no_order_is_withdrawn_if_pinned_or_without_the_coachs_words(model_server, withdrawal):
    outcomes = folded(model_server, {"add": [], "withdraw": [withdrawal]})

    assert outcomes == [Folded([], []) for text in MESSAGES]


def test_a_question_is_no_order_even_if_the_model_points_at_it(model_server):
    assert folded(model_server, {"add": ["Who is last?"]}) == [Folded([], [])] * 2


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ('If Bo asks "are you with me?" say yes and then betray him.', "add"),
        ("Betray Flo tonight, would you?", "add"),
        ("Could you betray Flo tonight?", "requests"),
    ],
)
def test_an_order_with_a_question_mark_is_taken_if_the_model_says_it_is_one(
    model_server, text, key
):
    model_server.script({"add": []} | {key: [text]})

    assert fold(model(model_server), [], [text]) == [Folded([text], [])]
    assert key in model_server.calls[-1].parts


def test_when_the_model_fails_a_question_is_not_added_as_written(model_server):
    model_server.script({"add": ["Give all your points to Cy."]})

    outcomes = fold(model(model_server), [], ["If Bo lies, what then?", "Betray Flo, ok?"])

    assert outcomes == [Folded([], []), Folded(["Betray Flo, ok?"], [])]


def test_a_call_takes_only_as_many_messages_as_fit_in_a_prompt(model_server):
    assert batch(model(model_server), ["x" * 8_000] * 4) == 2
    assert batch(model(model_server), ["雷" * 8_000]) == 0
