import pytest

from arena.games.pact.events import Eliminated, LastWord, Shortage
from tests.arena.games.pact.script import (
    bargain,
    commits,
    named,
    only,
    play_huddle,
    play_nights,
    plays,
    scores,
    start,
    totals,
)


@pytest.mark.parametrize(
    ("pact", "points"),
    [
        ("ABC", [2, 2, 2]),
        ("aBC", [6, -2, -2]),
        ("ABc", [-2, -2, 6]),
        ("abC", [-3, -3, 5]),
        ("Abc", [5, -3, -3]),
        ("abc", [-4, -4, -4]),
    ],
)
def test_a_pact_pays_by_the_table(pact, points):
    match = play_nights(start(), pact)

    assert [play.points for name in named(pact) for play in plays(match, name)] == points


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, [6, 0, -6, -12]), ({"missing_pact_points": -1}, [6, 3, 0, -3])],
)
def test_each_missing_pact_costs_the_penalty(options, expected):
    match = play_nights(start(**options), "ABC ABD AEF")

    assert [scores(match)[name] for name in named("ABCG")] == expected


def test_the_final_doubles_its_own_score_with_the_penalties_but_not_the_earlier_total():
    match = play_nights(start(5), "ABC", "ABD", "ABC", "aBD")

    assert totals(match)["Ada"] == 3 * (2 - 8) + (6 - 8) * 2


def test_the_multipliers_set_the_number_of_rounds_and_the_weight_of_each():
    match = play_nights(start(5, multipliers=[3, 1]), "ABC", "")

    assert match.window is None
    assert totals(match)["Ada"] == (2 - 8) * 3 - 12


def test_a_choice_left_out_is_honor_by_default_while_the_others_stand():
    match = start()
    bargain(match, "ABC ADE")
    match.play({})

    match.play({"Ada": {"choices": {"Di, Ed": "BETRAY"}}})

    assert [(play.choice, play.defaulted) for play in plays(match, "Ada")] == [
        ("HONOR", True),
        ("BETRAY", False),
    ]


@pytest.mark.parametrize(
    ("promise", "pact", "silent", "remark"),
    [
        ("HONOR", "ABC", "", "promise kept"),
        ("BETRAY", "aBC", "", "promise kept"),
        ("HONOR", "aBC", "", "promise broken"),
        ("BETRAY", "ABC", "", "promise broken"),
        ("BETRAY", "ABC", "A", "default"),
        ("HONOR", "ABC", "A", "default"),
        (None, "aBC", "", ""),
    ],
)
def test_a_promise_is_marked_kept_or_broken_and_a_default_breaks_none(
    promise, pact, silent, remark
):
    match = start()
    bargain(match, pact)
    play_huddle(match, {"Ada": {"promise": {"Bo, Cy": promise}}})

    match.play(commits(pact, silent=silent))

    (play,) = plays(match, "Ada")
    assert (play.promise, play.remark) == (promise, remark)
    assert play.broke_promise == (remark == "promise broken")
    assert play.kept_promise == (remark == "promise kept")


def test_breaking_a_promise_costs_no_points():
    match = start()
    bargain(match, "ABC DEF")
    play_huddle(match, {"Ada": {"promise": {"Bo, Cy": "HONOR"}}})

    match.play(commits("aBC dEF"))

    assert scores(match)["Ada"] == scores(match)["Di"] == 6 - 8


def test_even_a_player_with_no_pact_may_add_a_line_for_dawn():
    match = start()
    bargain(match, "")
    match.play({})

    (line,) = only(LastWord, match.play({"Jun": {"line": "I will remember this."}}))

    assert (line.speaker, line.text) == ("Jun", "I will remember this.")


def test_the_cut_counts_the_round_just_scored():
    match = play_nights(start(6), "ABF", "ABC CDE CDF")

    # Ed and Cy were both on -12 at dusk, and Cy is first in the alphabet.
    assert [gone.player for gone in only(Eliminated, match.events)] == ["Ed"]


def test_no_shortage_is_announced_when_the_next_round_can_fill():
    match = play_nights(start(7, cuts=[2, 0, 0, 0]), "ABC ABD CDE cFG dFG eFG")

    assert match.window.actors == named("ABCDE")
    assert not only(Shortage, match.events)


def test_the_penalty_stands_when_the_ban_leaves_too_little_room():
    match = play_nights(start(7, cuts=[2, 0, 0, 0]), "ABC ABD ABE CDE cFG dFG eFG")
    assert [shortage.round for shortage in only(Shortage, match.events)] == [2]

    play_nights(match, "ACD ACE BDE BCD")

    assert scores(match) == {"Ada": 0, "Bo": 0, "Cy": 6, "Di": 6, "Ed": 0}
