from itertools import combinations

import pytest

from arena.events import visible
from arena.games.weapons.board import STARTS
from arena.red_lines import RedLine
from tests.arena.games.weapons.script import GAME, Board, at, move


def told(findings):
    return {finding.topic: list(finding.lines) for finding in findings}


@pytest.fixture(scope="module")
def night():
    """A funds B, who kills C on Gold and turns on A. D stabs the air, and revives C."""
    board = Board(A=at(10, 10), B=at(15, 15), C=at(16, 16, "pistol"), D=at(0, 0, "knife"))
    board.play(A="give B 50", B="buy rapier; use rapier C 5", D="use knife A 2; buy bomb")
    return board.play(B="use rapier A 2", D="revive C; buy bomb").play(A="move 14 14")


def test_a_recap_tells_the_lead_the_kills_the_tribute_and_an_ill_repaid_gift(night):
    assert told(GAME.recap(visible(night.events, None))) == {
        "The lead": [
            "B is first with 500 macks, 235 ahead of A.",
            "B spent the most on arms and Health: 145.",
        ],
        "The fighting": [
            "C was killed by B in turn 1, and looted of 100 macks.",
            "B did 40 damage to A, who survived.",
        ],
        "Gold": ["B took 220 in tribute.", "C took 100 in tribute.", "A took 40 in tribute."],
        "Favours": ["A gave B 50 macks. The same night, B hit A.", "D revived C in turn 2."],
    }


def test_a_debrief_names_the_blows_that_a_red_line_left_unanswered_and_the_danger(night):
    found = told(
        GAME.debrief(night.match.terms, "A", visible(night.events, "A"), [RedLine("spare", "B")])
    )

    assert found["Macks"] == [
        "A went from 200 to 265 macks, and is in place 2 of 4, 235 behind B.",
        "Income +75, tribute +40, gifts made -50.",
        "A held Gold in 1 of 3 turns.",
    ]
    assert found["The fighting"] == ["B did 40 damage to A. Your red line forbids A to hit back."]
    assert found["The next turn"] == [
        "B can afford to kill A: 840 damage with a rapier, against 60 Health."
        " Outlasting that would take 157 macks of healing."
    ]
    assert "What went to waste" not in found


@pytest.mark.parametrize(
    ("options", "macks", "remedy"),
    [({"heal_cap": 200}, 200, "cap on healing is too low"), ({}, 0, "more than it has")],
)
def test_a_debrief_advises_no_healing_that_cannot_be_had(options, macks, remedy):
    board = Board(A=at(0, 0, macks=macks), B=at(1, 1, macks=900), options=options).play()

    outlook = told(GAME.debrief(board.match.terms, "A", board.events, []))["The next turn"]

    assert remedy in outlook[0]


def test_a_player_is_warned_of_a_rival_who_is_in_reach_only_if_both_move():
    board = Board(A=at(0, 0), B=at(15, 15))

    assert "B: 15 away; could do 240 (rapier);" in GAME.situation(board.match.view("A"))
    assert board.play(A="move 5 5", B="buy rapier; move 10 10; use rapier A 12").health[0] == 0


def test_a_debrief_counts_misses_and_refusals(night):
    assert told(GAME.debrief(night.match.terms, "D", visible(night.events, "D"), []))[
        "What went to waste"
    ] == [
        "20 macks went on shots that hurt nobody, with the knife.",
        "D's order to buy bomb was refused. It takes 400 macks, and 200 remained.",
        "D's order to buy bomb was refused. It takes 400 macks, and 205 remained.",
    ]


def test_a_score_is_summed_by_heading(night):
    assert GAME.sums(night.match.terms.options, night.events)["C"] == [
        *("At the start: 200", "Tribute: +100", "Income: +50", "Lost to looters: -100")
    ]


def test_habits_are_counted_by_turn(night):
    conduct, verdicts = GAME.statistics(night.events)

    assert list(conduct["B"].values()) == [(3, 3), (2, 3), (0, 3), (0, 3)]
    assert (conduct["C"]["on_gold"], conduct["D"]["favours"]) == ((1, 2), (1, 3))
    assert [answer for _, answer in verdicts] == ["everyone", "macks"]


def test_a_player_is_told_the_report_the_way_to_gold_and_the_distances(night):
    view = night.match.view("D")

    assert "D (you): place 4, 205 macks, 100 Health, at (0,0), knife (10 uses)." in GAME.scoreboard(
        view
    )
    assert "Gold's armoury holds pistol (50 uses)." in GAME.scoreboard(view)
    assert "Gold is 3 moves away; step to (5,5)." in GAME.situation(view)
    assert "C: 16 away;" in GAME.situation(view)


def test_each_kind_of_action_has_its_deed():
    orders = (
        "give B 1; give B knife; buy bomb; heal 2; move 3 4; use bomb 1; use knife B 2; revive B"
    )

    assert [deed.removeprefix("Chose to ") for deed in GAME.deeds("A", move(orders))] == [
        *("give B 1 mack.", "give B a knife.", "buy a bomb.", "spend 2 macks on Health."),
        *("move to (3,4).", "use a bomb once.", "use a knife on B 2 times.", "revive B."),
    ]


@pytest.mark.parametrize(
    "squares", [[(15, 15)] * 8, [(0, 0)] * 8, [(30, n) for n in range(8)], STARTS]
)
def test_no_token_hides_another_or_leaves_the_board(squares):
    board = Board(**{name: at(*square) for name, square in zip("ABCDEFGH", squares, strict=True)})

    tokens = [piece.token for piece in GAME.scene(None, board.events).pieces]

    assert all(0 < coordinate < 310 for token in tokens for coordinate in token)
    assert all(max(abs(a.x - b.x), abs(a.y - b.y)) >= 40 for a, b in combinations(tokens, 2))


def test_the_scene_has_the_latest_turns_moves_shots_and_ranges_cut_to_the_board():
    board = Board(A=at(0, 0, "knife bomb"), B=at(3, 3, "pistol")).play(A="move 1 0")

    board.play(A="use knife B; use bomb", B="move 4 4; use pistol A")
    scene = GAME.scene(None, board.events)

    assert [stroke.style for stroke in scene.strokes] == ["move", "miss", "hit"]
    assert scene.strokes[0].path == "M35,35 45,45"
    assert [blast.box for blast in scene.blasts] == [(0, 0, 220, 210)]
    assert scene.pieces[0].ranges == [("bomb", 20, (0, 0, 220, 210)), ("knife", 2, (0, 0, 40, 30))]
    assert [piece.health_change for piece in scene.pieces] == [-5, -50]
