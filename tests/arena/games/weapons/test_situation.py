"""The bookkeeping in a player's prompt."""

import pytest

from arena.situation import NOBODY_WILL_READ
from tests.arena.games.weapons.script import GAME, Board, at, dead


def now(board, player="A"):
    return GAME.situation(board.match.view(player)).splitlines()


def test_the_situation_gives_the_margin_the_tribute_and_the_price_of_each_fight():
    board = Board(
        A=at(15, 15, "rapier:2", macks=300),
        B=at(17, 17, health=200, macks=100),
        C=at(0, 0, health=900, macks=0),
        D=dead(0, 0, macks=999),
    )

    heading, lead, gold, _key, *rest = now(board)

    assert heading == "Turn 1 of 12, with at most 11 more to come. Macks can be given up to turn 9."
    assert lead == "With 300 macks, you lead B by 200."
    assert gold == "You are on Gold with 1 rival. If that lasts, your tribute will be 60 a turn."
    assert sorted(rest[:2]) == [
        "B: 2 away; could do 100 (pencil);"
        " a kill would cost 175 (rapier: buy 1, use 10 times) and loot 50.",
        "C: 15 away; could do none; a kill would cost 1,150, more than you have.",
    ]
    assert rest[2].endswith("Heal for 1 mack now, and no one rival's could.")
    assert now(board, "C")[2] == (
        "Gold is 3 moves away; step to (5,5)."
        " With 2 rivals on it, as now, your tribute would be 40 a turn."
    )
    assert now(board, "D")[1].startswith("You are Dead")


def test_a_kill_costs_and_loots_what_the_situation_said():
    board = Board(A=at(0, 0), B=at(12, 0))
    assert "a kill would cost 175 (pistol: buy 1, use 20 times) and loot 100." in now(board)[4]

    board.play(A="buy pistol; move 5 0; use pistol B 20")

    assert (board.health, board["A"].macks) == ([100, 0], 200 - 175 + 100 + 25)


def test_no_kill_is_offered_beyond_every_range_or_the_length_of_a_move():
    far = Board(A=at(0, 0, macks=9_000), B=at(30, 30))
    huge = Board(A=at(0, 0, macks=99_000), B=at(0, 0, health=50_000))

    assert all(now(one)[4].endswith("you can't kill them in this turn.") for one in (far, huge))


@pytest.mark.parametrize(("macks", "health"), [(28, 0), (29, 5)])
def test_the_healing_advised_is_the_least_that_outlasts_the_worst_attack(macks, health):
    board = Board(A=at(0, 0), B=at(5, 5))
    assert "Heal for 29 macks" in now(board)[5]

    board.play(A=f"heal {macks}", B="buy rapier; use rapier A 12")

    assert board["A"].health == health


def test_no_healing_is_advised_that_the_cap_forbids_or_that_is_not_needed():
    capped = Board(A=at(0, 0), B=at(5, 5), options={"heal_cap": 200})

    assert now(capped)[5].endswith("to outlast it, but only a rival in range can fire.")
    assert "would kill you" not in " ".join(now(Board(A=at(0, 0, health=241), B=at(5, 5))))


def test_a_rivals_line_adds_up_what_the_two_have_done_to_each_other_over_the_nights():
    board = Board(
        A=at(0, 0, "knife pencil"), B=at(1, 1, "rapier"), C=at(9, 9), options={"turns_per_night": 1}
    )
    board.play(A="give B 30; give B pencil; use knife B 2", B="use rapier A 1")
    board.play(B="use rapier A 4").play(B="revive A").play().play()

    rows = {line[0]: line for line in GAME.scoreboard(board.match.view("A")).splitlines()}

    assert rows["B"].endswith(
        "has done you 100 damage (last in turn 2; 1 kill) and revived you 1 time, you have done"
        " them 20 damage (last in turn 1) and given them 30 macks and 1 weapon."
    )
    assert rows["C"].endswith("unarmed.")


def test_a_speaker_is_told_whether_an_answer_can_come_before_the_actions():
    board = Board(A=at(0, 0), B=at(9, 9), options={"talk_windows": 2, "turns": 2})

    told = []
    while board.match.window:
        told.append(now(board)[-1].split(": ")[-1])
        board.play()

    talk = [
        "more talk (1 window left before actions).",
        "this turn's actions, so no answer can come before you act.",
    ]
    assert told == [*talk, "after this turn's actions are done.", *talk, NOBODY_WILL_READ]
