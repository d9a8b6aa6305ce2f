"""Who sees what. `witnesses` asks every seat, so each test covers the wrong ones too."""

import pytest

from arena.errors import IllegalMove
from arena.games.pact.events import (
    Dropped,
    Eliminated,
    Held,
    LastWord,
    Offered,
    PromiseChanged,
    Promised,
    Refused,
    Replaced,
    Revealed,
    Scored,
    Sealed,
    Withdrew,
)
from arena.talk import Said
from tests.arena.games.pact.script import (
    HELLO,
    NAMES,
    PACT,
    all_sign,
    bargain,
    only,
    play_nights,
    remembered,
    signs,
    start,
    witnesses,
)

EVERYONE = "ABCDEFGHIJ*"


@pytest.mark.parametrize(
    ("move", "type_", "audience"),
    [
        (HELLO, Said, EVERYONE),
        ({"say": [{"to": ["Cy", "Ed"], "text": "Psst."}]}, Said, "ACE"),
        (signs("ABC"), Offered, "ABC"),
        (signs("BCD"), Dropped, "A"),
        ({"refuse": ["Bo"]}, Refused, "A"),
    ],
)
def test_each_part_of_a_talk_move_reaches_only_its_audience(move, type_, audience):
    match = start()

    match.play({"Ada": move})

    assert witnesses(match, type_) == audience


def test_only_a_trios_members_learn_of_a_withdrawal():
    match = start()
    match.play({"Ada": signs("ABC")})

    match.play({"Ada": {"sign": []}})

    assert witnesses(match, Withdrew) == "ABC"


def test_a_seal_is_public_and_a_hold_is_told_only_to_the_members():
    match = start(5)

    match.play(all_sign("ABC ABD ABE"))

    assert witnesses(match, Sealed) == "ABCDE*"
    assert witnesses(match, Held) == "ABE"


@pytest.mark.parametrize(
    ("one", "other"),
    [({}, {"refuse": ["Bo"]}), (signs("ABC ABD"), signs("ABD ABC")), ({}, signs("ACD"))],
    ids=["a refusal", "the order of a list", "an offer to others"],
)
def test_a_rivals_view_and_menu_are_the_same_with_or_without_a_secret(one, other):
    first, second = start(), start()

    first.play({"Ada": one})
    second.play({"Ada": other})

    assert first.view("Bo") == second.view("Bo")
    assert first.menu("Bo") == second.menu("Bo")


def test_a_promise_is_known_to_the_pact_until_dawn_and_then_to_all():
    match = start()
    bargain(match, "ABC")

    match.play({"Ada": {"promise": {"Bo, Cy": "BETRAY"}}})
    assert witnesses(match, Promised) == "ABC"

    match.play({"Ada": {"promise": {"Bo, Cy": "HONOR"}}})
    assert witnesses(match, PromiseChanged) == "ABC"

    match.play({})
    assert witnesses(match, Replaced) == EVERYONE
    (pact,) = only(Revealed, remembered(match, "Jun"))
    assert pact.plays[0].promise == "HONOR"


def test_all_of_dawn_is_public():
    match = start(cuts=[1, 0, 0, 0])
    bargain(match, "ABC")
    match.play({})

    match.play({"Ada": {"line": "Sorry."}})

    for type_ in (Revealed, LastWord, Scored, Eliminated):
        assert witnesses(match, type_) == EVERYONE


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ({"Ada": HELLO}, "no move in this window"),
        ({"Jun": {"say": [{"to": ["Ada"], "text": "Psst."}]}}, "Ada is out"),
    ],
)
def test_the_eliminated_neither_act_nor_hear_private_talk(moves, reason):
    match = play_nights(start(), "", "")

    with pytest.raises(IllegalMove, match=reason):
        match.play(moves)


def test_the_situation_shows_offers_and_refusals_only_to_those_they_concern():
    match = start()

    match.play({"Ada": signs("ABC") | {"refuse": ["Di"]}})

    told = {name: PACT.situation(match.view(name)) for name in NAMES[:10]}
    assert [name for name in told if "signed by" in told[name]] == ["Ada", "Bo", "Cy"]
    assert [name for name in told if "refuse" in told[name]] == ["Ada"]


def test_everyone_is_told_the_open_slots():
    match = start()

    match.play(all_sign("ABC ADE"))

    told = PACT.situation(match.view("Jun"))
    for fact in ("You have 3 slots open", "Ada 1", "Bo 2", "Flo 3"):
        assert fact in told
