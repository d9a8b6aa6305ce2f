"""Examples 1 to 6 are the lie model's, and are in tests/agents/test_lies.py."""

import pytest

from tests.arena.games.auragons.script import drawing, duellist, heard, scores, trust


@pytest.mark.parametrize(
    ("drawn", "points", "hand"),
    [("green", [2, -1], (2, 3, 1)), ("blue", [-1, 0], (2, 2, 2)), ("red", [0, 0], (3, 2, 1))],
)
def test_example_7_a_duel_scores_by_the_colour_drawn_and_turns_the_attacker(drawn, points, hand):
    match = drawing(drawn, "A attack B red")

    assert scores(match) == [*points, 0, 0, 0]
    assert (duellist(match, "A").hand, duellist(match, "B").hand) == (hand, (1, 2, 3))


def test_example_8_only_statements_about_a_count_that_was_seen_move_trust():
    gossip = "C gossip A B green 0 SURE; D gossip A B green 2 GUESS; E gossip A B blue 0 SURE"

    match = drawing("green", "A attack B red", reply=gossip)

    assert trust(match, "A") == {"B": 5, "C": 2, "D": 6, "E": 5}
    assert sorted(heard(match, "A", "verified")) == [
        "Ada finds Cy wrong as gossip: Bo had 2 green, not 0. Trust -3.",
        "Ada finds Di right as gossip: Bo had 2 green. Trust +1.",
    ]
