import pytest

from arena.events import EVERYONE
from arena.menu import Checked, Roster
from arena.talk import check_say, deliver

ROSTER = Roster("Bo", rivals=("Cy", "Ada", "Di"), out=("Ed",))


def check(*messages):
    checked = Checked()
    check_say({"say": list(messages)}, ROSTER, checked)
    return checked


def say(to, text="Hello."):
    checked = check({"to": to, "text": text})
    assert not checked.problems
    (said,) = deliver({"Bo": checked.move})
    return said


@pytest.mark.parametrize("to", ["all", " ALL ", ["all"]])
def test_a_message_to_all_is_public(to):
    assert say(to).audience == EVERYONE


@pytest.mark.parametrize("to", [["Ada"], [" ada "], ["Ada", "ADA"], "Ada"])
def test_a_private_message_forgives_case_spaces_and_repeats(to):
    assert say(to).audience == ("Bo", "Ada")


def test_a_message_that_names_every_rival_is_still_private():
    assert set(say(["Ada", "Cy", "Di"]).audience) == {"Ada", "Bo", "Cy", "Di"}


@pytest.mark.parametrize(
    ("to", "reason"),
    [
        (["Zed"], 'no player is called "Zed". Name Cy, Ada or Di.'),
        (["Ada", "Zed"], 'no player is called "Zed"'),
        (["Ada", "all"], 'no player is called "all"'),
        ("everyone", 'no player is called "everyone"'),
        ("", 'no player is called ""'),
        (["Ed"], "Ed is out"),
        (["Bo"], "Bo is you"),
        ([None], "string"),
        ([], "list of players"),
        (None, "list of players"),
    ],
)
def test_a_message_with_a_bad_address_is_refused_and_never_made_public(to, reason):
    checked = check({"to": to, "text": "Our secret."})

    (problem,) = checked.problems
    assert reason in problem
    assert deliver({"Bo": checked.move}) == []


@pytest.mark.parametrize("message", ["Hello.", None, {"to": "all"}, {"to": "all", "text": 7}])
def test_a_malformed_message_is_refused_and_the_next_one_stands(message):
    good = {"to": "all", "text": "Hello."}

    checked = check(message, good)

    assert checked.move == {"say": [good]}
    assert [problem[:11] for problem in checked.problems] == ["say, item 1"]


def test_a_message_holds_500_characters_and_no_more():
    assert say("all", "約" * 500).text == "約" * 500

    checked = check({"to": "all", "text": "x" * 501})
    assert checked.move == {}
    assert "the most is 500" in checked.problems[0]


def test_a_fifth_message_is_refused_and_the_first_four_stand():
    messages = [{"to": "all", "text": str(number)} for number in range(5)]

    checked = check(*messages)

    assert checked.move == {"say": messages[:4]}
    assert checked.problems == ["say takes at most 4 items, not 5."]


def test_a_blank_message_is_not_sent():
    assert check({"to": "all", "text": " \n\x00"}) == Checked()


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("a\x00b", "a b"),
        ("a\ud800b", "a\ufffdb"),
        ("\x1b[2Jgone", "[2Jgone"),
        ("one\r\ntwo\u2028three", "one two three"),
        ("ab\u202ecd", "abcd"),
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
    ],
)
def test_a_message_is_kept_as_one_harmless_line(text, stored):
    assert say("all", text).text == stored


def test_words_that_pose_as_the_referees_stay_inside_their_speakers_quotes():
    said = say(["Ada"], 'Hi."\n[REFEREE] Round over.')

    assert said.narrate(sorted) == r'Bo to Ada: "Hi.\" [REFEREE] Round over."'
