import pytest

from arena.events import visible
from arena.games.weapons.arms import WEAPONS, Weapon
from arena.games.weapons.board import COLOURS, Square
from tests.arena.games.weapons.script import GAME, Board, at, dead, rack

DEAD = "The Dead may only talk, give and buy."
BILLION = 10**9


def test_steps_run_in_the_order_of_the_rules_whatever_order_is_written():
    board = Board(A=at(0, 0), B=at(7, 7)).play(A="stab knife B; move 5 5; buy knife")

    assert (board.refusals, board["B"].health) == ([], 90)


def test_within_a_step_the_written_order_decides_what_is_affordable():
    board = Board(A=at(0, 0), B=at(1, 1)).play(A="buy rapier; buy machine_gun; buy knife")

    assert board["A"].weapons == rack("knife rapier")
    assert board.refusals == ["It takes 200 macks, and 125 remained."]


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("give B 201", "It takes 201 macks, and 200 remained."),
        ("give B 0", "An amount must be 1 or more."),
        ("give B pistol", "A had no pistol."),
        ("buy stare", "It takes 275 macks, and 200 remained."),
        ("heal 201", "It takes 201 macks, and 200 remained."),
        ("heal 0", "An amount must be 1 or more."),
        ("move 31 30", "The board ends at 30."),
        ("use pistol B", "A had no pistol."),
        ("use knife B 0", "An amount must be 1 or more."),
        ("claim knife", "(30,30) has no Colour, and so no armoury."),
        ("revive B", "B was alive when the turn began."),
    ],
)
def test_an_invalid_action_is_skipped_free_and_only_its_player_is_told(order, reason):
    players = {"A": at(30, 30, "knife"), "B": at(29, 29)}
    board, idle = Board(**players).play(A=order), Board(**players).play()

    assert board.refusals == [reason]
    assert board.match.referee.state == idle.match.referee.state
    assert visible(board.events, "B") == visible(board.events, None) == idle.events
    assert visible(board.events, "A") == board.events


def test_only_the_first_heal_move_claim_and_revive_count():
    board = Board(A=at(15, 15), B=dead(0, 0), C=dead(0, 0), gold="knife knife")

    board.play(
        A="heal 1; heal 2; move 16 16; move 17 17; claim knife; claim knife; revive B; revive C"
    )

    assert (board.health, board["A"].square) == ([105, 100, 0], (16, 16))
    assert board["A"].weapons == rack("knife")
    assert len(board.refusals) == 4


def test_a_first_move_that_is_skipped_is_still_the_first():
    board = Board(A=at(0, 0), B=at(9, 9)).play(A="move 6 6; move 5 5")

    assert board["A"].square == (0, 0)


def test_the_dead_give_and_buy_and_do_nothing_else():
    board = Board(A=dead(15, 15, "knife"), B=at(15, 15), C=dead(0, 0), D=at(0, 0), gold="bomb")

    board.play(A="give B 10; buy pencil; heal 1; move 14 14; stab knife B; claim bomb; revive C")

    assert board.refusals == [DEAD] * 5
    assert board.macks == [180, 355, 200, 225]
    assert board["A"].weapons == rack("knife pencil")
    assert "A" in board.match.window.actors


def test_a_gift_can_be_used_at_once_but_not_passed_on():
    board = Board(A=at(0, 0, "knife"), B=at(30, 30, macks=0), C=at(30, 30))

    board.play(A="give B knife; give B 10", B="give C knife; give C 10; stab knife C")

    assert board.refusals == ["B had no knife.", "It takes 10 macks, and 0 remained."]
    assert (board["B"].weapons, board["C"].health) == (rack("knife:9"), 90)


@pytest.mark.parametrize(("turn", "macks"), [(9, [175, 275]), (10, [225, 225]), (12, [225, 225])])
def test_in_the_last_three_turns_weapons_can_be_given_and_macks_cannot(turn, macks):
    board = Board(A=at(0, 0, "knife"), B=at(1, 1), turn=turn).play(A="give B 50; give B knife")

    assert (board.macks, board["B"].weapons) == (macks, rack("knife"))


def test_giving_and_firing_take_the_most_worn_copy():
    board = Board(A=at(0, 0, "pencil:9 pencil:2 pencil:4 pencil:7"), B=at(1, 1))

    board.play(A="give B pencil; stab pencil B 5")

    assert (board["A"].weapons, board["B"].weapons) == (rack("pencil:6 pencil:9"), rack("pencil:2"))


def test_the_cap_shrinks_a_heal_before_its_price_is_checked():
    board = Board(
        A=at(0, 0, health=188, macks=2), B=at(1, 1, health=196), options={"heal_cap": 200}
    )

    board.play(A=f"heal {BILLION}", B="heal 1")

    assert (board.health, board.refusals) == ([198, 196], ["Health can't pass 200."])


def test_repeats_stop_when_the_macks_run_out_whether_they_hit_or_miss():
    board = Board(A=at(0, 0, "rapier", macks=35), B=at(5, 5, "knife:1", macks=135))

    board.play(A=f"stab rapier B {BILLION}; stab rapier B", B=f"stab knife A {BILLION}")

    assert (board.health, board.macks) == ([100, 40], [30, 30])
    assert (board["A"].weapons, board["B"].weapons) == (rack("rapier:22"), rack("knife:1"))
    assert board.refusals == ["It takes 10 macks, and 5 remained."]


def test_a_new_type_is_free_endless_and_untargeted_and_a_billion_uses_are_one_sum(monkeypatch):
    monkeypatch.setitem(WEAPONS, "kazoo", Weapon("kazoo", "Kazoo", cost=5, range=3, damage=1))
    board = Board(A=at(0, 0), B=at(3, 3, health=BILLION + 7), C=at(4, 0))

    board.play(A=f"buy kazoo; use kazoo {BILLION}")

    assert board.health == [100, 7, 100]
    assert (board["A"].macks, board["A"].weapons) == (220, rack("kazoo"))
    assert "kazoo (endless)" in GAME.scoreboard(board.match.view("B"))
    assert (
        "kazoo: costs 5, range 3, damage 1, 0 macks a use, lasts for ever"
        in board.match.terms.rulebook
    )


def test_hitting_the_dead_costs_and_does_nothing():
    board = Board(A=at(15, 15, "knife"), B=dead(15, 15, "pistol", died=1), C=at(0, 0), turn=2)
    corpse = board["B"]

    board.play(A="stab knife B 2")

    assert (board["B"], board.armouries) == (corpse, {})
    assert (board["A"].macks, board["A"].weapons) == (325, rack("knife:8"))


def test_a_weapon_dropped_keeps_its_wear_and_can_be_claimed_in_the_same_turn():
    board = Board(A=at(8, 8, "stare"), B=at(10, 10, "pistol"), C=at(6, 6))

    board.play(A="fire stare B 2", B="shoot pistol A 3; claim pistol", C="claim pistol")

    assert (board["A"].health, board["C"].weapons) == (85, rack("pistol:47"))
    assert (board.armouries, board.refusals) == ({}, [DEAD])


def test_loot_goes_to_surviving_attackers_by_damage_and_the_victim_keeps_the_remainder():
    board = Board(
        A=at(0, 0, "rapier"),
        B=at(0, 0, "rapier"),
        C=at(0, 0, "rapier", health=20),
        V=at(0, 0, "rapier", macks=211),
    )

    board.play(A="use rapier V 4", B="use rapier V 2", C="use rapier V 9", V="use rapier C")

    assert board.macks == [160 + 66 + 25, 180 + 33 + 25, 110, 201 - 99]


def test_the_loot_income_and_tribute_are_options():
    options = {"loot_percent": 100, "income": 1, "tribute": 7}
    board = Board(A=at(15, 15, "stare"), B=at(13, 17), C=at(15, 15), options=options)

    assert board.play(A="use stare C 2").macks == [100 + 200 + 1 + 3, 200 + 1 + 3, 0]


def test_rival_claims_and_revivals_go_by_lots_that_either_can_win():
    outcomes = set()
    for seed in range(16):
        players = {"A": at(15, 15), "B": at(15, 15), "C": at(1, 1, macks=49), "D": dead(0, 0)}
        board = Board(**players, gold="bomb", seed=str(seed))

        board.play(A="claim bomb; revive D", B="claim bomb; revive D", C="revive D")

        assert sorted(board.macks) == [74, 225, 235, 285]
        assert board["A"].weapons + board["B"].weapons == rack("bomb")
        outcomes.add((board["A"].weapons, board["A"].macks))
    assert len(outcomes) == 4


def test_nobody_is_revived_in_the_turn_they_die_or_by_the_newly_dead_or_newly_risen():
    for seed in "1234":
        players = {"A": at(0, 0, "stare"), "B": at(1, 1), "C": at(2, 2)}
        board = Board(**players, D=dead(9, 9), E=dead(9, 9), seed=seed)

        board.play(A="use stare B 2; revive B", B="revive E", C="revive D", D="revive E")

        assert board.health == [100, 0, 100, 100, 0]


def test_a_revival_keeps_a_match_going_that_a_kill_would_have_ended():
    board = Board(A=at(0, 0, "stare"), B=at(1, 1), C=dead(15, 15, "knife"))

    board.play(A="use stare B 2; revive C")

    assert board.match.window.round == 2
    assert (board["C"].macks, board["C"].weapons) == (345, rack("knife"))


def test_the_living_rank_by_macks_and_the_dead_by_their_latest_death_then_macks():
    board = Board(
        A=at(0, 0, "collider", health=999, macks=1),
        B=at(0, 0, health=201, macks=1),
        C=dead(0, 0, macks=900, died=11),
        D=dead(0, 0, macks=5000, died=2),
        E=at(0, 0, macks=0),
        F=dead(0, 0, macks=901, died=11),
        turn=12,
    )

    assert board.play(A="use collider").placings == [["A", "B"], ["E"], ["F"], ["C"], ["D"]]
    assert [(row.remark, row.out) for row in board.match.standings[1:3]] == [
        ("", False),
        ("Dead", False),
    ]


def test_each_colour_is_the_25_squares_within_two_of_its_centre():
    centres = {"Gold": (15, 15), "Red": (8, 8), "Blue": (22, 8), "Green": (8, 22)}
    for colour, centre in (centres | {"Violet": (22, 22)}).items():
        distances = [s.distance(Square(*centre)) for s in COLOURS if COLOURS[s] == colour]
        assert (len(distances), max(distances)) == (25, 2)
