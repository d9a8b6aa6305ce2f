from random import Random

import pytest

from arena.games.weapons.rules import MOST_ACTIONS
from arena.red_lines import RedLine
from nightpact.conformance.playouts import sample
from tests.arena.games.weapons.script import GAME, Board, at, dead, move
from tests.arena.narrowing import narrowed_menu


def offers(menu):
    return {
        (verb.name, *(getattr(a, "among", None) or (a.least, a.most) for a in verb.arguments))
        for verb in menu.offered
    }


def narrowed(board, *lines):
    return narrowed_menu(board.match, "A", lines)


@pytest.mark.parametrize("verb", ["use", "stab", "Detonate", " fire ", "SHOOT"])
def test_use_has_aliases_and_is_once_by_default(verb):
    menu = Board(A=at(0, 0), B=at(1, 1)).match.menu("A")
    typed = [{"do": verb, "weapon": "Knife", "player": " b"}, {"do": verb, "weapon": "bomb"}]

    assert menu.check({"actions": typed}).move == move("use knife B 1; use bomb 1")


@pytest.mark.parametrize(
    ("order", "problem"),
    [
        ("use knife", "player must be B."),
        ("use knife A", "player can't be A, who is you."),
        ("give A 5", "player can't be A, who is you."),
        ("buy sword", 'bomb or collider, not "sword".'),
        ("; ".join(["buy pencil"] * (MOST_ACTIONS + 1)), "at most 30 items, not 31."),
    ],
)
def test_a_malformed_action_is_refused_with_its_cause(order, problem):
    [told] = Board(A=at(0, 0), B=at(1, 1)).match.menu("A").check(move(order)).problems

    assert told.endswith(problem)


def test_the_schema_offers_only_what_a_player_can_pay_for_and_reach():
    board = Board(A=at(2, 28, macks=30), B=at(13, 28), C=at(14, 28), D=dead(2, 28), gold="bomb")

    assert {offer for offer in offers(board.match.menu("A")) if offer[0] != "give"} == {
        ("move", (0, 7), (23, 30)),
        ("heal", (1, 30)),
        ("buy", ("pencil", "knife")),
        ("use", ("pencil",), ("B",), (1, 10)),
    }


def test_claims_revivals_and_gifts_are_offered_when_they_can_work():
    players = {"A": at(8, 15, "bomb", macks=75), "B": dead(0, 0, macks=0), "C": at(28, 15)}
    board = Board(**players, gold="knife", turn=10, options={"heal_cap": 100})
    found = offers(board.match.menu("A"))

    assert {("claim", ("knife",)), ("revive", ("B",)), ("use", ("bomb",), (1, 1))} < found
    assert [offer[2] for offer in found if offer[0] in ("give", "heal")] == [("bomb",)]
    assert list(board.match.menu("B").parts()) == ["say"]


def test_never_harming_one_player_rules_out_blasts_and_leaves_other_targets():
    board = Board(A=at(0, 0, "knife bomb collider"), B=at(1, 1), C=at(1, 1))
    menu = narrowed(board, RedLine("spare", "B"))

    checked = menu.check(move("stab knife B; detonate bomb; fire collider; stab knife C"))

    assert (checked.move, len(checked.overruled)) == (move("use knife C 1"), 3)
    assert GAME.warnings(board.match.view("A"), [RedLine("spare", "B")]) == [
        "These lines stop A from using its bomb and collider."
    ]


@pytest.mark.parametrize("spared", ["B", None])
def test_no_move_on_a_narrowed_menu_harms_a_spared_player(spared):
    rng, hurt = Random(1), set()
    for _ in range(20):
        board = Board(A=at(0, 0, "stare bomb collider", macks=5000), B=at(1, 1), C=at(1, 1))
        menu = narrowed(board, RedLine("spare", spared))
        wild = {"actions": sample(board.match.menu("A").parts()["actions"], rng)}

        board.match.play({"A": menu.check(wild).move})

        hurt |= {name for name in "BC" if board[name].health < 100}
    assert hurt == ({"C"} if spared else set())


def test_lines_against_gifts_and_revivals_bind_only_their_player():
    board = Board(A=at(0, 0, "knife"), B=dead(1, 1), C=dead(1, 1))
    menu = narrowed(board, RedLine("withhold", "B"), RedLine("abandon", "C"))

    checked = menu.check(move("give B 5; give B knife; give C 5; revive C; revive B"))

    assert checked.move == move("give C 5; revive B")
    assert {offer[:2] for offer in offers(menu) if offer[0] in ("give", "revive")} == {
        ("give", ("C",)),
        ("revive", ("B",)),
    }
