import pytest

from arena.game import Terms
from arena.games.boreal.objectives import Objective
from arena.games.boreal.roles import Role, craft
from arena.games.boreal.rules import Team
from arena.match import Match
from nightpact.conformance.playouts import NAMES
from tests.arena.games.boreal.script import (
    BOREAL,
    camp,
    dusk,
    exiles,
    heard,
    held,
    morale,
    places,
    play,
    refusals,
    totems,
)


@pytest.mark.parametrize(
    ("seats", "wolves", "food"), [(6, 2, 3), (9, 2, 6), (10, 3, 5), (15, 4, 8), (24, 5, 15)]
)
def test_example_1_the_size_of_the_table_sets_the_wolves_and_the_food_need(seats, wolves, food):
    state = Match(Terms.agree(BOREAL, NAMES[:seats]), "1").referee.state

    assert sum(member.team is Team.WOLVES for member in state.members) == wolves
    assert (state.needs.food, state.needs.points) == (food, seats)


@pytest.mark.parametrize(
    ("team", "made"), [("village", "joy warmth hunger"), ("wolves", "hunger warmth hunger")]
)
def test_example_2_a_singer_and_its_wolf_twin_craft_four_with_the_same_rolls(team, made):
    rolls = {"success": [45, 46, 99], "failure": [49, 50], "kind": [44, 80]}

    result = craft(Role.SINGER, Team(team), 4, lambda purpose, _: rolls[purpose].pop(0))

    assert " ".join(result) == made
    assert not any(rolls.values())


def test_example_3_a_burn_makes_room_for_a_craft_and_one_of_two_extras():
    match = camp(A="hhsswwjj", B="firekeeper", C="builder", D="builder")

    play(match, "A craft 1; B power A; C power A; D power A")

    assert (len(held(match, "A")), held(match, "A").count("h")) == (8, 0)
    assert heard(match, "A", "burned") == ["A Firekeeper burned 2 hunger of Ada's."]
    assert [event.kept for event in match.events if event.kind == "built"] == [True, False]


def race(noon="", **cards):
    """With this seed, Cy comes before Bo in the lot at Noon."""
    match = play(camp(seed="2", A="j", **cards), "A give B joy; A give C joy", at="morning")
    play(match, f"B accept A joy; C accept A joy; {noon}")
    return [initial for initial in "ABC" if "j" in held(match, initial)], refusals(match)


def test_example_4_the_first_by_lot_gets_a_totem_that_was_offered_to_two():
    gone = "No longer available."

    assert race() == (["C"], [("B", gone)])
    assert race(C="ssssssss") == (["B"], [("C", "Inventory full.")])
    assert race("A give tribe joy") == ([], [("C", gone), ("B", gone)])


def test_example_5_a_song_copies_a_wolfs_first_gift():
    match = play(camp(A="singer", E="11 hj"), "A power E")

    dusk(match, "E give tribe hunger; E give tribe joy")

    assert heard(match, None, "announced") == [
        "Ed has fed the tribe twice and contributed to the crisis."
    ]
    state = match.referee.state
    gifts = state.living["Ed"].gifts
    assert state.tallies[0].given == totems("hhj")
    assert Objective(11).is_met((), gifts, state.tallies)
    assert not Objective(14).is_met((), gifts, state.tallies)
    assert Objective(14).is_met((), gifts * 2, state.tallies)


@pytest.mark.parametrize(("warmth", "after"), [(12, 6), (11, 5)])
def test_example_6_twelve_warmth_among_ten_raises_morale_and_eleven_does_not(warmth, after):
    match = camp(10, "EFG", A="ssssss", B="wwwwwwww", C="wwww", E="hhj")

    dusk(
        match,
        f"A give tribe sustenance 6; B give tribe warmth 8; C give tribe warmth {warmth - 8};"
        " E give tribe hunger 2; E give tribe joy",
    )

    assert morale(match) == after


@pytest.mark.parametrize(
    ("food", "change", "met"), [(2, -2, [13]), (8, -1, []), (11, 1, []), (14, 1, [9])]
)
def test_example_7_a_famine_counts_the_food_beyond_the_need(food, change, met):
    match = camp(crisis="famine", A="s" * 8, B="s" * 8)

    dusk(match, f"A give tribe sustenance {food // 2}; B give tribe sustenance {(food + 1) // 2}")

    assert morale(match) == 5 + change
    assert [n for n in (9, 13) if Objective(n).is_met((), [], match.referee.state.tallies)] == met


def test_example_8_a_tie_exiles_nobody_and_missing_votes_are_not_counted():
    tie = "B vote A; C vote A; D vote A; A vote B; E vote B; F vote B; G vote nobody"

    assert exiles(dusk(camp(7), tie)) == ""
    assert exiles(dusk(camp(7), "B vote A; C vote A; D vote nobody")) == "A"


@pytest.mark.parametrize("round_", [3, 7])
def test_example_9_the_changes_are_summed_before_the_end_is_checked(round_):
    def sun(votes):
        match = camp(crisis="decay", morale=1, round_=round_, A="sssrrrrr")
        return dusk(match, f"A give tribe sustenance 3; A give tribe repair 5; {votes}")

    saved, lost = sun("A vote E"), sun("")

    assert morale(saved) == 1
    assert saved.referee.state.ending == (None if round_ == 3 else "spring")
    assert (lost.window, lost.referee.result()["winner"]) == (None, "wolves")


def test_example_10_wolves_win_on_parity_and_share_first_place_without_their_objectives():
    cards = {"A": "8 ssrrrrrr", "B": "sssjjjjj", "C": "4 rrrrr", "D": "5 jjjjj"}
    # Bo goes first, which leaves five players on morale 4 with Decay to come.
    match = camp(crisis="despair", seed="2", **cards)
    dusk(match, "B give tribe sustenance 3; B give tribe joy 5; D give tribe joy; A vote B")
    assert (morale(match), match.referee.state.needs.crisis) == (4, "decay")

    dusk(match, "A give tribe sustenance 2; A give tribe repair 6; C give tribe repair; E vote C")

    assert (morale(match), match.referee.result()["ending"]) == (4, "parity")
    assert places(match) == "EF AD BC"
