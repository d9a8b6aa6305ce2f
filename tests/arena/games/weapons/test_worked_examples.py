from arena.games.weapons.board import STARTS
from tests.arena.games.weapons.script import Board, at, dead, rack


def test_1_those_on_gold_split_the_tribute_and_a_move_of_six_is_skipped():
    board = Board(A=at(8, 8), B=at(15, 15), C=at(17, 12)).play(A="move 13 13", C="move 17 18")

    assert board.macks == [285, 285, 225]
    assert board["C"].square == (17, 12)
    assert board.refusals == ["It is 6 squares away, and the most is 5."]


def test_2_stabs_at_a_target_who_has_stepped_away_cost_macks_and_no_wear():
    board = Board(A=at(0, 0), B=at(2, 2)).play(A="buy knife; stab knife B 3", B="move 3 2")

    assert (board["A"].macks, board["A"].weapons) == (170, rack("knife:10"))
    assert board["B"].health == 100


def test_3_a_kill_on_gold_pays_loot_stocks_the_armoury_and_wins():
    board = Board(A=at(10, 12), B=at(15, 15, "pistol")).play(A="buy rapier; stab rapier B 5")

    assert (board["B"].health, board["B"].weapons) == (0, ())
    assert board.armouries == {"Gold": rack("pistol")}
    assert board.macks == [200, 100]
    assert board.placings == [["A"], ["B"]]


def test_4_one_mack_of_healing_outlasts_the_same_attack():
    board = Board(A=at(10, 12), B=at(15, 15, "pistol"))

    board.play(A="buy rapier; stab rapier B 5", B="heal 1")

    assert board["B"].health == 5
    assert board.macks == [100, 344]


def test_5_two_who_kill_each_other_take_no_loot_and_tie():
    board = Board(A=at(0, 0, "stare", health=70), B=at(10, 0, "machine_gun", health=70))

    board.play(A="fire stare B", B="fire machine_gun A 2")

    assert (board.health, board.macks) == ([0, 0], [150, 150])
    assert (board["A"].weapons, board["B"].weapons, board.armouries) == ((), (), {})
    assert board.placings == [["A", "B"]]


def test_6_repeats_stop_when_the_pencil_is_used_up():
    board = Board(A=at(0, 0, "pencil:2"), B=at(1, 1)).play(A="stab pencil B 5")

    assert board["B"].health == 96
    assert (board["A"].macks, board["A"].weapons) == (223, ())


def test_7_a_bomb_hits_everyone_in_range_but_its_user():
    board = Board(A=at(0, 0, "bomb"), B=at(20, 20), C=at(21, 0)).play(A="detonate bomb")

    assert board.health == [100, 50, 100]
    assert (board["A"].macks, board["A"].weapons) == (150, rack("bomb:4"))


def test_8_a_pooled_collider_kills_its_user_and_all_who_did_not_heal():
    board = Board(**{name: at(*square) for name, square in zip("ABCDEF", STARTS, strict=False)})

    board.play(A="buy collider; fire collider", **dict.fromkeys("BCDE", "give A 200"), F="heal 21")

    assert board.health == [0, 0, 0, 0, 0, 5]
    assert board["F"].macks == 204
    assert board.placings == [["F"], list("ABCDE")]


def test_9_a_claim_takes_the_best_copy_and_the_revived_earn_income():
    board = Board(A=at(15, 15), B=dead(0, 0, macks=100), gold="pistol:12 pistol:50")

    board.play(A="claim pistol; revive B")

    assert (board["A"].weapons, board.armouries) == (rack("pistol:50"), {"Gold": rack("pistol:12")})
    assert (board["B"].health, board["B"].square) == (100, (0, 0))
    assert board.macks == [295, 125]


def test_10_healing_has_no_limit_unless_a_cap_shrinks_it():
    free = Board(A=at(0, 0)).play(A="heal 200")
    capped = Board(A=at(0, 0), options={"heal_cap": 200}).play(A="heal 200")

    assert (free.health, free.macks) == ([1100], [25])
    assert (capped.health, capped.macks) == ([200], [205])
