from collections import Counter
from itertools import combinations
from random import Random

import pytest

from arena.events import told_plainly
from arena.games.pact.events import LastCall, Sealed
from arena.games.pact.exact_packing import best_set
from tests.arena.games.pact.script import (
    HELLO,
    NAMES,
    all_sign,
    greetings,
    initials,
    named,
    only,
    play_nights,
    ring,
    signs,
    start,
)
from tests.arena.games.pact.solver import best_score, left_after, random_lists, willing

# So that the plain solver has few enough trios to try.
REFUSING = {5: 0.05, 6: 0.1, 7: 0.15, 8: 0.25, 9: 0.3, 10: 0.35}


def called(moves, seats=10, seed="1"):
    (call,) = only(LastCall, start(seats, seed, talk_windows=1).play(moves))
    return call


@pytest.mark.parametrize("seats", REFUSING)
def test_last_call_is_as_good_as_an_independent_solver(seats):
    for seed in range(10):
        signers = (1, 2) if seed % 2 else (1, 2, 3)
        moves = random_lists(
            NAMES[:seats], Random(seed), refusing=REFUSING[seats], tries=2 * seats, signers=signers
        )

        pacts = only(Sealed, start(seats, str(seed), talk_windows=1).play(moves))

        signed = [pact.trio for pact in pacts if not pact.at_last_call]
        scores = {
            trio: (1, signatures == 3, signatures)
            for trio, signatures in willing(moves, signed).items()
            if all("say" in moves[name] or moves[name]["sign"] for name in trio)
        }
        dealt = [scores[pact.trio] for pact in pacts if pact.at_last_call]
        score = tuple(map(sum, zip((0, 0, 0), *dealt, strict=True)))
        assert score == best_score(left_after(moves, signed), scores)
        assert min(left_after(moves, [pact.trio for pact in pacts]).values()) >= 0


def test_the_exact_search_agrees_with_that_solver_on_any_slots_and_worth():
    rng = Random(1)
    for _ in range(150):
        slots = {name: rng.randint(1, 3) for name in rng.sample(NAMES, rng.randint(3, 8))}
        trios = list(combinations(sorted(slots), 3))
        worth = {t: rng.choice([0, 0, 1, 2, 33]) for t in rng.sample(trios, min(12, len(trios)))}

        found = best_set(slots, worth)

        assert Counter(name for trio in found for name in trio) <= Counter(slots)
        best = best_score(slots, {trio: (1, worth[trio], 0) for trio in worth})
        assert (len(set(found)), sum(worth[trio] for trio in found), 0) == best


def test_a_larger_set_beats_a_fully_signed_trio():
    moves = {name: HELLO | move for name, move in all_sign("ABC ABD ABE").items()}

    call = called(moves, seats=5)

    assert (len(call.sealed), call.short) == (3, ())
    assert named("ABE") not in call.sealed


@pytest.mark.parametrize("seed", "123")
def test_a_fully_signed_trio_beats_more_signatures_spread_over_others(seed):
    # ABC is held, since Gus could fill his three slots without it. But he never speaks.
    match = start(7, seed, talk_windows=2)
    match.play(all_sign("ABD ACE BEF CDF"))
    lists = {"Ada": "ABC ADE", "Bo": "ABC BCF", "Cy": "ABC BCF", "Di": "ADE"}

    events = match.play({name: signs(own) for name, own in lists.items()})

    (call,) = only(LastCall, events)
    assert sorted(map(initials, call.sealed)) == ["ABC", "DEF"]


@pytest.mark.parametrize("seats", [10, 14, 20])
def test_a_whole_seating_plan_that_each_pact_had_one_signature_for_is_followed(seats):
    plan = ring(initials(NAMES[:seats]), 3).split()

    call = called({named(trio)[0]: signs(trio) for trio in plan}, seats)

    assert {initials(trio) for trio in call.sealed} == {"".join(sorted(trio)) for trio in plan}


def test_equally_good_sets_are_chosen_by_lot():
    moves = greetings("BCDE") | {"Ada": signs("ABC")}

    sets = {frozenset(called(moves, 5, str(seed)).sealed) for seed in range(20)}

    assert len(sets) > 2
    assert all(named("ABC") in pacts for pacts in sets)


def test_last_call_tells_everyone_what_it_sealed_and_who_is_left_short():
    match = start(5, talk_windows=1)

    events = match.play(greetings("ABC"))

    (call,) = only(LastCall, events)
    assert (call.audience, call.sealed) == ("everyone", (named("ABC"),))
    assert [told_plainly(event) for event in events[-3:-1]] == [
        "Sealed at last call: Ada, Bo and Cy.",
        "Last call sealed 1 pact. Left short: Ada by 2 pacts, Bo by 2 pacts, Cy by 2 pacts, Di by"
        " 3 pacts and Ed by 3 pacts.",
    ]


def test_last_call_says_so_when_it_fills_the_table():
    call = called(greetings("ABCDE"), 5)

    assert told_plainly(call) == "Last call sealed 5 pacts. Nobody is left short."


def test_talk_that_ends_early_says_who_is_left_short():
    match = play_nights(start(7, cuts=[2, 0, 0, 0]), "ABC ABD ABE CDE cFG dFG eFG")

    (call,) = only(LastCall, match.play(all_sign("ACD ACE BDE BCD")))

    assert told_plainly(call) == (
        "Talk is over: no legal trio is left. Left short: Ada by 1 pact, Bo by 1 pact and Ed by"
        " 1 pact."
    )


@pytest.mark.parametrize("talk_windows", [1, 4])
def test_a_table_that_fills_by_signature_has_no_last_call(talk_windows):
    events = start(5, talk_windows=talk_windows).play(all_sign(ring("ABCDE", 2)))

    assert (len(only(Sealed, events)), only(LastCall, events)) == (5, [])
