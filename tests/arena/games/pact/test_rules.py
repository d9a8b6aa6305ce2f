import pytest

from arena.errors import BadSetup
from arena.game import Terms
from tests.arena.games.pact.script import NAMES, PACT, start

# Seats: those cut in round 2 and in round 3.
CUTS = {
    **{5: (0, 0), 6: (1, 0), 7: (2, 0), 8: (2, 1), 9: (2, 1), 10: (3, 2), 11: (3, 2), 12: (3, 2)},
    **{13: (3, 2), 14: (4, 2), 15: (4, 3), 16: (4, 3), 17: (5, 3), 18: (5, 3), 19: (5, 3)},
    20: (6, 4),
}


@pytest.mark.parametrize("seats", CUTS)
def test_the_cuts_take_30_and_20_percent_rounded_down_and_leave_five(seats):
    match = start(seats, talk_windows=1)
    while match.window:
        match.play({})

    rounds = match.record().result["rounds"]
    assert [len(played["eliminated"]) for played in rounds] == [0, *CUTS[seats], 0]


@pytest.mark.parametrize("seats", [0, 4, 21])
def test_a_table_has_five_to_twenty_players(seats):
    with pytest.raises(BadSetup, match=f"5 to 20 players, not {seats}"):
        Terms.agree(PACT, [*NAMES, "Uma"][:seats])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"talk_windows": 0}, "talk_windows"),
        ({"talk_windows": 9}, "talk_windows"),
        ({"talk_windows": "many"}, "talk_windows"),
        ({"huddle_windows": 0}, "huddle_windows"),
        ({"huddle_windows": 5}, "huddle_windows"),
        ({"multipliers": []}, "multipliers"),
        ({"multipliers": [1, 0]}, "multipliers"),
        ({"missing_pact_points": 4}, "missing_pact_points"),
        ({"cuts": [0, -1, 0, 0]}, "cuts"),
        ({"cuts": [0, 3]}, "each of the 4 rounds"),
        ({"cuts": [0, 3, 3, 0]}, "fewer than 5"),
        ({"cuts": [0, 0, 0, 1]}, "final has no cut"),
        ({"rounds": 3}, "rounds"),
    ],
)
def test_a_bad_option_is_refused_with_the_reason(options, reason):
    with pytest.raises(BadSetup, match=reason):
        start(**options)


@pytest.mark.parametrize("word", ["HONOR", "betray"])
def test_a_choice_is_not_a_name(word):
    with pytest.raises(BadSetup, match="can't be a name"):
        Terms.agree(PACT, [*NAMES[:4], word])


def test_the_rulebook_gives_the_numbers_of_the_table_in_play():
    options = {"multipliers": [1, 3], "cuts": [2, 0], "missing_pact_points": -7, "talk_windows": 2}

    rulebook = start(8, **options).terms.rulebook

    for fact in ("8 players", "2 rounds", "by 3", "2 after round 1", "pact: -7", "2 windows"):
        assert fact in rulebook
