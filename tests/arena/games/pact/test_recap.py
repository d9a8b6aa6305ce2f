from arena.events import visible
from tests.arena.games.pact.script import (
    PACT,
    bargain,
    commits,
    play_huddle,
    play_nights,
    ring,
    start,
)


def recap(match):
    return {
        finding.topic: list(finding.lines) for finding in PACT.recap(visible(match.events, None))
    }


def test_the_worst_betrayal_is_the_one_that_put_its_victim_out():
    match = play_nights(start(6, cuts=[1, 0, 0, 0]), "aBC ABD dEF BCE")

    assert recap(match)["The worst betrayal"] == [
        "Di took +6 by betraying Ed and Flo. Flo went out at dawn."
    ]


def test_broken_promises_are_counted_by_who_broke_them():
    match = start()
    bargain(match, "ABC ADE")
    both = {"Bo, Cy": "HONOR", "Di, Ed": "HONOR"}
    play_huddle(match, {"Ada": {"promise": both}, "Bo": {"promise": {"Ada, Cy": "HONOR"}}})
    match.play(commits("aBC aDE"))

    assert recap(match)["Broken promises"] == [
        "Ada broke 2 promises to Bo, Cy, Di and Ed, and gained 8 by it."
    ]
    assert "after promising to honor" in recap(match)["The worst betrayal"][0]


def test_the_lone_honorable_and_the_frozen_out_are_named():
    told = recap(play_nights(start(5), "Abc ABD"))

    assert told["The lone honorable"] == ["Ada honored while Bo and Cy betrayed, and took +5."]
    assert told["Frozen out"] == [
        "Ed had no pact at all, which cost 12.",
        "Cy and Di had only 1 pact, which cost 8 each.",
        "Ada and Bo had only 2 pacts, which cost 4 each.",
    ]


def test_the_narrowest_escape_gives_its_margin_or_its_tiebreak():
    assert recap(play_nights(start(), "", ""))["The narrowest escape"] == [
        "Di stayed in ahead of Cy on the alphabet alone."
    ]


def test_gifts_are_remarked_on_only_if_repeated_across_nights_and_never_returned():
    assert "One-way gifts" not in recap(play_nights(start(cuts=[0] * 4), "aBC aBD aBE"))
    assert "One-way gifts" not in recap(play_nights(start(cuts=[0] * 4), "aBC aBD", "aBE AbF"))

    (gifts,) = recap(play_nights(start(cuts=[0] * 4), "aBC aBD", "aBE"))["One-way gifts"]
    assert gifts.startswith("Bo has lost points to Ada in 3 pacts")


def test_a_night_of_nothing_but_honor_is_called_quiet():
    assert list(recap(play_nights(start(), ring("ABCDEFGHIJ", 2)))) == ["A quiet night"]


def test_each_score_is_added_up_round_by_round():
    match = play_nights(start(5, multipliers=[1, 2]), "aBC", "ABD")

    assert PACT.sums(match.terms.options, visible(match.events, None))["Ada"] == [
        "Round 1: +6 -8 for 2 missing pacts = -2",
        "Round 2: (+2 -8 for 2 missing pacts) × 2 = -12",
    ]
