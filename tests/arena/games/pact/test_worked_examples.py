"""The thirteen worked examples of the rules, in their order."""

from itertools import permutations

import pytest

from arena.games.pact.events import (
    Dropped,
    Eliminated,
    Held,
    HuddleOpened,
    LastCall,
    Scored,
    Sealed,
    Shortage,
    Won,
)
from tests.arena.games.pact.script import (
    HELLO,
    PACT,
    VERSION_1,
    all_sign,
    commits,
    greetings,
    initials,
    named,
    only,
    placings,
    play_huddle,
    play_nights,
    plays,
    ring,
    scores,
    sealed,
    signs,
    skip_to,
    start,
    totals,
)


@pytest.mark.parametrize(("rounds_before", "score"), [(0, 13), (3, 26)])
def test_all_honor_a_lone_betrayal_and_a_lone_honor_make_13_or_26_in_the_final(
    rounds_before, score
):
    match = play_nights(start(5), *[""] * rounds_before, "ABC aDE Abd")

    assert scores(match)["Ada"] == score


def test_being_betrayed_in_ones_only_pact_of_the_final_costs_20():
    match = play_nights(start(5), "", "", "", "ABc")

    assert scores(match)["Bo"] == -20


def test_no_commit_against_two_betrayers_earns_5_as_a_default():
    match = play_nights(start(5), "cdE", silent="E")

    outcomes = [(play.points, play.defaulted) for n in named("CDE") for play in plays(match, n)]
    assert outcomes == [(-3, False), (-3, False), (5, True)]


@pytest.mark.parametrize("written", ["".join(order) for order in permutations("ABC")])
def test_last_rounds_pact_is_refused_in_any_order_of_names(written):
    match = play_nights(start(), "ABC")

    events = match.play(all_sign(f"{written} ABD"))

    assert sorted(notice.signer for notice in only(Dropped, events)) == ["Ada", "Bo", "Cy"]
    assert sealed(match) == {"ABD"}


def test_a_pact_is_legal_again_two_rounds_later():
    match = play_nights(start(), "ABC", "ABD")

    match.play(all_sign("ABC"))

    assert sealed(match) == {"ABC"}


@pytest.fixture
def abe_held():
    match = start(5)
    match.play(all_sign("ABC ABD"))
    match.play(all_sign("ABE"))
    return match


def test_a_trio_that_leaves_room_for_four_pacts_not_five_is_held(abe_held):
    (held,) = only(Held, abe_held.events)

    assert (held.trio, held.reach, held.reach_with_it) == (named("ABE"), 5, 4)
    assert sealed(abe_held) == {"ABC", "ABD"}


def test_last_call_fills_the_table_without_the_held_trio_if_nobody_refuses(abe_held):
    skip_to(abe_held, "huddle")

    assert sealed(abe_held) - {"ABC", "ABD"} in ({"ACE", "BDE", "CDE"}, {"ADE", "BCE", "CDE"})


def test_the_held_trio_seals_when_refusals_leave_nothing_better(abe_held):
    abe_held.play({"Ada": {"refuse": ["Cy", "Di"]}, "Bo": {"refuse": ["Cy", "Di"]}})
    skip_to(abe_held, "commit")
    assert sealed(abe_held) == {"ABC", "ABD", "ABE", "CDE"}

    (scored,) = only(Scored, abe_held.play({}))

    assert [row.score - row.pact_points for row in scored.scores] == [0, 0, -4, -4, -4]


def test_the_ban_can_leave_the_final_room_for_only_four_pacts():
    match = play_nights(start(), "", "ACF BDG AEG", "ABC ABD ABE CDE cFG dFG eFG")
    assert match.window.actors == named("ABCDE")
    (shortage,) = only(Shortage, match.events)

    match.play(greetings("ABCDE"))
    skip_to(match, "huddle")

    assert (shortage.round, shortage.room, shortage.needed) == (4, 4, 5)
    assert len(sealed(match)) == 4


def test_when_all_honor_the_sixth_in_the_alphabet_wins_with_30():
    everyone = "ABCDEFGHIJ"
    match = play_nights(
        start(), ring(everyone, 2), ring(everyone, 3), ring("DEFGHIJ", 2), ring("FGHIJ", 3)
    )

    cuts = [sorted(played["eliminated"]) for played in match.record().result["rounds"]]
    assert cuts == [[], ["Ada", "Bo", "Cy"], ["Di", "Ed"], []]
    assert [totals(match)[name] for name in named(everyone)] == [12] * 3 + [18] * 2 + [30] * 5
    (won,) = only(Won, match.events)
    assert (won.player, won.total, won.decided_by) == ("Flo", 30, "the alphabet")
    assert placings(match) == "FGHIJEDCBA"


def test_when_nobody_ever_moves_the_sixth_in_the_alphabet_wins_with_minus_60():
    match = start()
    while match.window:
        match.play({})

    costs = [{row.score for row in scored.scores} for scored in only(Scored, match.events)]
    assert costs == [{-12}, {-12}, {-12}, {-24}]
    (won,) = only(Won, match.events)
    assert (won.player, won.total) == ("Flo", -60)


@pytest.mark.parametrize(
    ("first", "second", "round_scores", "verdict"),
    [
        ("Acd aEF BCE BDF BCf", "ACE ADF AcF Bcd bEF", (2, 7), ("Ada", "Bo", "round score")),
        ("ACE ADF ACf bCD BDe BEf", "Aef aCD Bcf bCE", (7, 7), ("Bo", "Ada", "betrayals")),
    ],
)
def test_level_on_9_at_a_cut_the_lower_round_score_goes_and_then_the_more_treacherous(
    first, second, round_scores, verdict
):
    # C to F do badly and G to K well, so the last place in the cut is between Ada and Bo.
    match = start(11, cuts=[0, 5, 0, 0])
    play_nights(match, f"{first} {ring('GHIJK', 2)}", f"{second} {ring('GHIJK', 3)}")

    assert totals(match)["Ada"] == totals(match)["Bo"] == 9
    assert (scores(match)["Ada"], scores(match)["Bo"]) == round_scores
    last_out = only(Eliminated, match.events)[-1]
    assert (last_out.player, last_out.behind, last_out.decided_by) == verdict


def test_level_on_40_and_in_the_final_the_one_who_betrayed_less_wins():
    match = play_nights(
        start(8, cuts=[0, 0, 0, 0]),
        "aCD AEF AGH bCD BEF BGH",
        "aDE AFG ACH bDE BFG BCH",
        "Acd Aef AGh Bcd Bef BGh",
        "aDE AFG ACh BDE BFG BCH",
    )

    assert totals(match)["Ada"] == totals(match)["Bo"] == 40
    assert scores(match)["Ada"] == scores(match)["Bo"] == 12
    (won,) = only(Won, match.events)
    assert (won.player, won.ahead_of, won.decided_by) == ("Bo", "Ada", "betrayals")


def with_gus_refused(game):
    """Four pacts leave Ada to Flo one slot each. All but Flo refuse Gus, who has three."""
    match = start(7, game=game)
    first = all_sign("ABD ACE BEF CDF")
    for name in named("ABCDE"):
        first[name]["refuse"] = ["Gus"]
    match.play(first)
    assert len(sealed(match)) == 4
    return match


def test_trios_that_leave_out_a_player_whom_nobody_will_take_seal_at_once():
    events = with_gus_refused(PACT).play(all_sign("ABC DEF"))

    assert {initials(pact.trio) for pact in only(Sealed, events)} == {"ABC", "DEF"}
    assert not only(Held, events)


def test_version_1_holds_both_of_those_trios():
    events = with_gus_refused(VERSION_1).play(all_sign("ABC DEF"))

    assert [event.kind for event in events if event.kind != "offered"] == ["held", "held"]


@pytest.mark.parametrize("seed", "12345")
def test_last_call_follows_the_only_two_signatures(seed):
    match = start(6, seed)
    match.play(all_sign("ABD ACE BEF CDF"))
    match.play(greetings("CDEF") | dict.fromkeys(named("AB"), HELLO | signs("ABC")))

    skip_to(match, "huddle")

    (call,) = only(LastCall, match.events)
    assert (sorted(map(initials, call.sealed)), call.short) == (["ABC", "DEF"], ())


def test_unused_talk_lengthens_the_huddle_and_the_last_promise_is_the_one_marked():
    match, pacts = start(5), ring("ABCDE", 2)
    match.play({})
    (opened,) = only(HuddleOpened, match.play(all_sign(pacts)))
    assert (opened.audience, opened.windows) == ("everyone", 4)
    assert match.window.title == "Huddle 1 of 4"

    play_huddle(match, *({"Ada": {"promise": {"Bo, Cy": word}}} for word in ("HONOR", "BETRAY")))
    match.play(commits(pacts.replace("ABC", "aBC")))

    promised = [play for play in plays(match, "Ada") if play.promise]
    assert [(play.choice, play.remark) for play in promised] == [("BETRAY", "promise kept")]
    assert PACT.deceits(match.events) == []
