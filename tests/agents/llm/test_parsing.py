import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.llm.faults import Unreadable
from agents.llm.parsing import last_object, spoken_part


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1}',
        'Draft: {"a": 0}. On reflection: {"a": 1}',
        'Here it is:\n```json\n{\n  "a": 1\n}\n```\nGood luck!',
        '<think>Perhaps {"a": 0}?</think>{"a": 1}',
        'Perhaps {"a": 0}?</think>\n{"a": 1}',
        '{"a": 1}<think>Or {"a": 0}</think>',
        '{"a": 1} <THINK>Or {"a": 0}',
        '{"a": 0, oops} {"a": 1}',
        '{"a": 1} (I could also have sent {})',
        'Sets look like {this}. {"a": 1}',
    ],
)
def test_the_last_complete_object_outside_the_reasoning_counts(text):
    assert last_object(text) == {"a": 1}


def test_a_tag_inside_a_string_is_only_text():
    assert last_object('{"say": "</think> <think>"}') == {"say": "</think> <think>"}


def test_a_raw_newline_inside_a_string_is_forgiven():
    assert last_object('{"say": "one\ntwo"}') == {"say": "one\ntwo"}


@pytest.mark.parametrize(
    "text",
    [
        "HONOR",
        '{"a": 1} and {"a": ',
        '<think>{"a": 0}',
        'Perhaps {"a": 0}?</think> I give up.',
        '{"say": [{"to": "all", "text": "Half of a reply"}], "sign": [',
        '{"a":' * 100_000,
        '{"a" ' * 100_000,
        '{"a": ' + "9" * 10_000 + "}",
    ],
    ids=lambda text: text[:30],
)
def test_without_such_an_object_nothing_is_read(text):
    with pytest.raises(Unreadable):
        last_object(text)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sampled_from(['{"', "}", '":', '"', "1", "[", "]", "<think>", "</think>", "\\"]))
)
def test_any_text_gives_an_object_or_a_reason(pieces):
    try:
        outcome = last_object("".join(pieces))
    except Unreadable as reason:
        outcome = reason

    assert isinstance(outcome, dict | Unreadable)


@pytest.mark.parametrize(
    "text",
    ["Hello.", "<think>Lie.</think> Hello.", "Lie.</think>Hello.", "Hello. <think>Then lie"],
)
def test_reasoning_is_never_said_aloud(text):
    assert spoken_part(text) == "Hello."
