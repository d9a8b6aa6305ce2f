import pytest

from arena.errors import IllegalMove
from arena.referee import reading_order, seat_seed
from tests.arena.games.pact.script import HELLO, NAMES, greetings, play_nights, start


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ({"Zed": {}}, '"Zed" has no move'),
        ({"Ada": HELLO, "Bo": {"refuse": ["Zed"]}}, "Bo's move is illegal: refuse, item 1"),
    ],
)
def test_a_window_with_an_illegal_move_is_refused_and_changes_nothing(moves, reason):
    match, untouched = start(), start()

    with pytest.raises(IllegalMove, match=reason):
        match.play(moves)

    assert match.play(greetings("ABCDE")) == untouched.play(greetings("ABCDE"))
    assert match.record() == untouched.record()


def test_no_move_is_taken_after_the_end():
    match = play_nights(start(5, multipliers=[1]), "")

    with pytest.raises(IllegalMove, match="over"):
        match.play({})


def test_nobody_is_always_heard_first():
    firsts = {start(seed=str(seed)).play(greetings("ABC"))[0].speaker for seed in range(20)}

    assert firsts == {"Ada", "Bo", "Cy"}


def test_each_reader_in_each_match_has_their_own_order_of_the_players():
    orders = {reading_order(seed, NAMES, reader) for seed in "12" for reader in NAMES}

    assert len(orders) == 2 * len(NAMES)
    assert {tuple(sorted(order)) for order in orders} == {NAMES}


def test_each_seat_in_each_match_has_its_own_seed_which_hides_the_matchs():
    seeds = {seat_seed(seed, player) for seed in ("hidden 1", "hidden 2") for player in NAMES}

    assert len(seeds) == 2 * len(NAMES)
    assert not [seed for seed in seeds if "hidden" in seed]


def test_a_move_that_passed_one_menu_is_checked_again_on_any_other():
    match = start()
    adas = match.menu("Ada")
    move = adas.passed(adas.check({"refuse": ["Bo"]}))

    with pytest.raises(IllegalMove, match="Bo is you"):
        match.play({"Bo": move})
