import json

import pytest

from agents.llm.tidying import Overlong, tidied
from arena import schema
from arena.talk import LONGEST_MESSAGE
from tests.arena.games.pact.script import start
from tests.arena.games.trust.script import start as start_trust

MENU = start().menu("Ada")
HELLO = {"to": ["Bo"], "text": "Hello."}


def checked(answer, menu=MENU):
    return menu.check(tidied(answer, menu.parts()).answer)


@pytest.mark.parametrize(
    ("packed", "plain"),
    [
        ({"sign": '[["Bo", "Cy"]]'}, {"sign": [["Ada", "Bo", "Cy"]]}),
        ({"sign": ['["Bo", "Cy"]']}, {"sign": [["Ada", "Bo", "Cy"]]}),
        ({"sign": "null", "say": json.dumps([HELLO])}, {"say": [HELLO]}),
        ({"say": [json.dumps(HELLO)]}, {"say": [HELLO]}),
        ({"say": [HELLO | {"to": '["Bo"]', "claim": "null"}]}, {"say": [HELLO]}),
    ],
)
def test_a_list_or_an_object_inside_a_string_counts(packed, plain):
    assert (checked(packed).move, checked(packed).problems) == (plain, [])


def test_an_action_inside_a_string_counts():
    menu = start_trust().menu("Ada")

    assert checked({"actions": '[{"ready": "yes"}]'}, menu).move == {"actions": [{"do": "ready"}]}


@pytest.mark.parametrize("text", ['["Bo", "Cy"]', "null", "Beware of <think>, who lies."])
def test_a_message_stays_the_text_that_it_is(text):
    assert checked({"say": [HELLO | {"text": text}]}).move["say"][0]["text"] == text


@pytest.mark.parametrize("sign", ["Bo and Cy", '{"Bo": "Cy"}', "[" * 100_000], ids=len)
def test_what_cannot_be_mended_is_left_for_the_menu_to_refuse(sign):
    assert checked({"sign": sign}).problems == ["sign must be a list."]


def test_a_long_message_is_cut_marked_and_reported():
    answer, overlong = tidied({"say": [HELLO | {"text": "约" * 560}]}, MENU.parts())

    delivered = "约" * (LONGEST_MESSAGE - 1) + "…"
    assert MENU.check(answer).move["say"][0]["text"] == delivered
    assert overlong == [Overlong(delivered, 560)]


def test_a_message_that_only_its_spare_spaces_make_long_is_whole():
    text = "a" * (LONGEST_MESSAGE - 2) + "\n\n\n b"

    assert tidied({"say": [HELLO | {"text": text}]}, MENU.parts()).overlong == []


def test_reasoning_within_a_message_never_reaches_its_listener():
    texts = (" <think>I will betray him.</think> Hello.", "<thought>I will betray him.")

    assert checked({"say": [HELLO | {"text": text} for text in texts]}).move == {"say": [HELLO]}


def test_a_game_may_nest_its_alternatives():
    parts = {"bid": schema.optional(schema.either(schema.whole(1, 9), schema.one_of(["pass"])))}

    assert tidied({"bid": "pass"}, parts).answer == {"bid": "pass"}
