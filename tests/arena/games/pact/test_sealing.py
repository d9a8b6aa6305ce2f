from itertools import combinations

import pytest

from arena.games.pact.events import Held, Sealed
from tests.arena.games.pact.script import (
    HELLO,
    NAMES,
    PACT,
    VERSION_1,
    all_sign,
    greetings,
    initials,
    named,
    only,
    play_nights,
    sealed,
    signs,
    skip_to,
    start,
)

SEEDS = [str(number) for number in range(12)]


def last_slot_goes_to(seed, **lists):
    """Ada has one slot open, and AFG and AHI are both signed by all three."""
    match = start(seed=seed)
    match.play(all_sign("ABC ADE"))
    events = match.play(all_sign("AFG AHI") | {name: signs(own) for name, own in lists.items()})
    (pact,) = only(Sealed, events)
    return initials(pact.trio)


def last_call(moves, *later, seats=10, seed="1"):
    match = start(seats, seed)
    for window in (moves, *later):
        match.play(window)
    skip_to(match, "huddle")
    return sealed(match)


def refusing(letters):
    return {"refuse": list(named(letters))}


@pytest.mark.parametrize(("adas_list", "pact"), [("AFG AHI", "AFG"), ("AHI AFG", "AHI")])
def test_the_trio_that_stands_higher_in_the_lists_seals_first(adas_list, pact):
    assert {last_slot_goes_to(seed, Ada=adas_list) for seed in SEEDS} == {pact}


def test_the_places_in_all_three_lists_are_summed():
    # AFG has 1 + 2 + 2, and AHI has 2 + 1 + 1.
    assert {last_slot_goes_to(seed, Flo="BCF AFG", Gus="BCG AFG") for seed in SEEDS} == {"AHI"}


def test_a_dropped_trio_still_takes_up_its_place_in_the_list():
    # Flo isn't in the first two, yet AFG has 1 + 3 + 1 against AHI's 4.
    assert {last_slot_goes_to(seed, Flo="BCD BCE AFG") for seed in SEEDS} == {"AHI"}


def test_equal_sums_are_settled_by_lot():
    assert {last_slot_goes_to(seed, Flo="BCF AFG") for seed in SEEDS} == {"AFG", "AHI"}


def test_a_trio_is_held_for_the_sake_of_pacts_sealed_in_the_same_window():
    match = start(5)

    events = match.play(all_sign("ABC ABD ABE"))

    assert sealed(match) == {"ABC", "ABD"}
    assert [held.trio for held in only(Held, events)] == [named("ABE")]


def test_a_held_trio_is_tried_again_after_each_window():
    match = start(5)
    match.play(all_sign("ABC ABD ABE"))

    assert [held.trio for held in only(Held, match.play({}))] == [named("ABE")]


@pytest.mark.parametrize(
    ("game", "pacts"), [(PACT, {"ABC", "ABD", "ABE"}), (VERSION_1, {"ABC", "ABD"})], ids=["2", "1"]
)
def test_the_reach_counts_only_willing_trios_since_version_2(game, pacts):
    match = start(5, game=game)
    moves = all_sign("ABC ABD ABE")
    moves["Ada"] |= refusing("CD")
    moves["Bo"] |= refusing("CD")

    match.play(moves)

    assert sealed(match) == pacts


def test_a_trio_that_would_strand_one_player_is_held():
    match = start(5)

    # A third pact among the first four would leave Ed too few partners for his own three.
    match.play(all_sign("ABC ABD ACD"))

    assert len(sealed(match)) == 2
    assert len(only(Held, match.events)) == 1


def test_last_call_comes_only_after_the_last_talk_window():
    match = start()
    match.play(greetings("ABC"))
    match.play({})
    match.play({})
    assert not sealed(match)

    (pact,) = only(Sealed, match.play({}))

    assert (pact.trio, pact.at_last_call) == (named("ABC"), True)


def test_the_last_windows_signatures_seal_before_last_call():
    match = start(talk_windows=1)

    events = match.play(greetings("ABCDEFGHIJ") | all_sign("ABC"))

    first, *rest = only(Sealed, events)
    assert (first.trio, first.at_last_call) == (named("ABC"), False)
    assert [pact.at_last_call for pact in rest] == [True] * 9


@pytest.mark.parametrize("seats", range(5, 21))
def test_last_call_fills_every_slot_at_a_table_that_refuses_nobody(seats):
    letters = initials(NAMES[:seats])

    assert sorted("".join(last_call(greetings(letters), seats=seats))) == sorted(letters * 3)


@pytest.mark.parametrize(
    ("cys_move", "pacts"),
    [
        ({}, set()),
        (refusing("J"), set()),
        ({"say": [], "sign": []}, set()),
        (HELLO, {"ABC"}),
        ({"say": [{"to": ["Jun"], "text": "Psst."}]}, {"ABC"}),
        (signs("CIJ"), {"ABC"}),
    ],
    ids=["nothing", "a refusal", "empty lists", "public talk", "private talk", "another trio"],
)
def test_only_a_player_who_has_said_or_signed_something_consents(cys_move, pacts):
    assert last_call(greetings("AB") | {"Cy": cys_move}) == pacts


def test_having_spoken_last_night_is_no_consent():
    match = start()
    match.play(greetings("C"))
    skip_to(match, "commit")
    match.play({})

    match.play(greetings("AB"))
    skip_to(match, "huddle")

    assert not sealed(match)


def test_one_refusal_rules_out_every_trio_that_holds_both_players():
    assert last_call(greetings("BCD") | {"Ada": HELLO | refusing("B")}) == {"ACD", "BCD"}


def test_signing_a_trio_is_consent_to_it_despite_a_refusal():
    moves = greetings("BCD") | {"Ada": signs("ABC") | refusing("B")}

    assert last_call(moves) == {"ABC", "ACD", "BCD"}


def test_a_signature_does_not_override_the_refusal_of_another_member():
    assert last_call(all_sign("ABC") | {"Cy": HELLO | refusing("A")}) == set()


@pytest.mark.parametrize(
    ("later", "pacts"),
    [({}, set()), ({"refuse": None}, set()), ({"refuse": []}, {"ABC"}), (refusing("J"), {"ABC"})],
    ids=["left out", "null", "empty", "replaced"],
)
def test_a_refusal_stands_until_it_is_cleared_or_replaced(later, pacts):
    assert last_call(greetings("BC") | {"Ada": HELLO | refusing("B")}, {"Ada": later}) == pacts


def test_refusals_lapse_at_dawn():
    match = play_nights(start(), "ABD CEF")

    match.play(greetings("ABC"))
    skip_to(match, "huddle")

    assert sealed(match) == {"ABC"}


def test_last_call_keeps_the_ban_on_last_rounds_pacts():
    match = play_nights(start(), "ABC")

    match.play(greetings("ABCD"))
    skip_to(match, "huddle")

    assert sealed(match) == {"ABD", "ACD", "BCD"}


def test_a_rival_whom_everyone_refuses_is_frozen_out():
    moves = dict.fromkeys(named("ABCDEFGHI"), HELLO | refusing("J")) | greetings("J")

    assert sorted("".join(last_call(moves))) == sorted("ABCDEFGHI" * 3)


def test_last_call_settles_its_ties_by_lot():
    seen = set().union(*(last_call(greetings("ABCDE"), seats=5, seed=seed) for seed in SEEDS))

    assert seen == {"".join(trio) for trio in combinations("ABCDE", 3)}
