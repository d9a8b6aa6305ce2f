from random import Random

import pytest

from arena.events import told_plainly
from arena.games.pact.events import Held, Sealed
from tests.arena.games.pact.script import (
    NAMES,
    all_sign,
    greetings,
    initials,
    named,
    only,
    sealed,
    signs,
    skip_to,
    start,
)
from tests.arena.games.pact.solver import left_after, random_lists, reach

# So that the plain solver has few enough trios to try.
REFUSING = {5: 0.1, 6: 0.15, 7: 0.25, 8: 0.35, 9: 0.4, 10: 0.45}


def after_random_lists(seats, seed):
    """A match, its first window's moves, and that window's pacts and holds."""
    refusing = REFUSING.get(seats, 0.45)
    moves = random_lists(NAMES[:seats], Random(seed), refusing=refusing, tries=seats, signers=(3,))
    match = start(seats, str(seed))
    events = match.play(moves)
    return match, moves, [pact.trio for pact in only(Sealed, events)], only(Held, events)


@pytest.mark.parametrize("seats", REFUSING)
def test_a_trio_is_held_just_when_an_independent_solver_finds_that_it_lowers_the_reach(seats):
    checked = 0
    for seed in range(8):
        _, moves, pacts, holds = after_random_lists(seats, seed)
        most, slots = reach(moves, []), left_after(moves, pacts)
        waiting = {
            trio
            for move in moves.values()
            for trio in move["sign"]
            if trio not in pacts and all(slots[n] and trio in moves[n]["sign"] for n in trio)
        }

        assert reach(moves, pacts) == most
        assert {held.trio for held in holds if held.stands} == waiting
        for held in holds:
            assert held.reach_with_it < held.reach == most
            assert not held.stands or reach(moves, [*pacts, held.trio]) <= held.reach_with_it
        checked += len(waiting)
    assert checked


@pytest.mark.parametrize("seats", [5, 7, 10, 14])
def test_what_a_hold_says_would_free_it_does(seats):
    freed = 0
    for seed in range(12):
        for held in [held for held in after_random_lists(seats, seed)[3] if held.stands]:
            match = after_random_lists(seats, seed)[0]
            *two, third = Random(seed).sample(held.trio, 3)
            remedy = {"refuse": held.freed_by_refusing, "sign": [held.trio]}

            events = match.play(dict.fromkeys(two, remedy))

            pacts = [pact.trio for pact in only(Sealed, match.events)]
            assert held.trio not in [again.trio for again in only(Held, events)]
            assert held.trio in pacts or not left_after([third], pacts)[third]
            freed += held.trio in pacts
    assert freed


def test_a_hold_says_why_and_what_would_free_it():
    (held,) = only(Held, start(5).play(all_sign("ABC ABD ABE")))

    assert told_plainly(held) == (
        "The pact of Ada, Bo and Ed is held: as everyone's lists stand, it would leave the table"
        " room for at most 4 pacts, not 5, with Cy, Di and Ed short of pacts. It is freed if two"
        " of its members refuse Cy and Di, and sign no other trio; a smaller change of lists may"
        " do."
    )


def hold_of_abc(**refusals):
    """Ada to Flo have one slot each, so ABC fills the table only if DEF can follow it."""
    match = start(6)
    match.play(all_sign("ABD ACE BEF CDF"))
    moves = {name: {"refuse": list(named(rivals))} for name, rivals in refusals.items()}
    return match, only(Held, match.play(moves | all_sign("ABC")))


def test_a_refusal_by_an_outsider_can_hold_a_trio_until_it_is_lifted():
    match, (held,) = hold_of_abc(Di="E")
    assert (held.reach, held.reach_with_it) == (6, 5)

    match.play({"Di": {"refuse": []}})

    assert "ABC" in sealed(match)


def test_a_hold_does_not_tell_who_refuses_whom():
    secrets = [{"Di": "E"}, {"Ed": "D"}, {"Flo": "D"}, {"Ed": "F", "Flo": "E"}]

    first, *others = (hold_of_abc(**refusals)[0].view("Ada") for refusals in secrets)

    assert only(Held, first.memory.events)
    assert others == [first] * 3


def test_a_hold_is_not_told_again_once_a_member_has_withdrawn():
    match, _ = hold_of_abc(Di="E")

    assert not only(Held, match.play({"Ada": {"sign": []}}))


def test_a_hold_offers_no_remedy_once_a_later_pact_has_taken_its_slot():
    match = start(5)
    match.play(all_sign("ABC ABD"))

    events = match.play(all_sign("ABE ACE") | {"Ada": signs("ABE ACE")})

    (held,) = only(Held, events)
    assert [initials(pact.trio) for pact in only(Sealed, events)] == ["ACE"]
    assert not held.stands
    assert told_plainly(held) == (
        "The pact of Ada, Bo and Ed was held: as everyone's lists stood, it would have left the"
        " table room for at most 4 pacts, not 5."
    )


def test_a_hold_offers_no_remedy_in_the_last_talk_window():
    match = start(5, talk_windows=2)
    match.play(all_sign("ABC ABD ABE"))

    skip_to(match, "huddle")

    assert [held.stands for held in only(Held, match.events)] == [True, False]


@pytest.mark.parametrize("seats", [13, 20])
def test_holds_keep_a_large_table_full_if_nobody_refuses(seats):
    for seed in range(5):
        moves = random_lists(NAMES[:seats], Random(seed), refusing=0, tries=60, signers=(3,))
        match = start(seats, str(seed), talk_windows=2)

        match.play(moves)
        if match.window.name == "talk":
            match.play(greetings(initials(NAMES[:seats])))

        assert len(sealed(match)) == seats
