"""What must hold in any match, worked out again from its events."""

from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from arena.games.pact.events import Eliminated, Held, Revealed, Sealed
from nightpact.conformance.playouts import random_moves, seeded
from tests.arena.games.pact.script import HELLO, only, start

# By the number of betrayers: what each who honors gets, and each who betrays.
TABLE = {0: (2, None), 1: (-2, 6), 2: (5, -3), 3: (None, -4)}

matches = given(st.integers(5, 10), st.integers(1, 3), st.randoms(use_true_random=True))


def eager_moves(match, rng):
    """Random moves in which signatures often meet, as sampled ones seldom do."""
    moves = random_moves(match, rng)
    if match.window.name == "talk":
        wanted = rng.sample(list(combinations(match.window.actors, 3)), 7)
        for player, move in moves.items():
            move["sign"] = [trio for trio in wanted if player in trio][:6]
    return moves


def play_night(match, choose):
    night, events = match.window.night, []
    while match.window and match.window.night == night:
        events += match.play(choose())
    return events


@seeded(25)
@matches
def test_every_round_of_random_play_keeps_the_rules(seats, talk_windows, rng):
    match = start(seats, str(rng.random()), talk_windows=talk_windows)
    totals, banned = Counter(), set()

    for multiplier in (1, 1, 1, 2):
        living = set(match.window.actors)
        events = play_night(match, lambda: eager_moves(match, rng))

        pacts = [frozenset(event.trio) for event in only(Sealed, events)]
        used = Counter(name for pact in pacts for name in pact)
        assert len(living) >= 5
        assert len(set(pacts)) == len(pacts)
        assert not banned.intersection(pacts)
        assert used <= Counter(dict.fromkeys(living, 3))
        assert [frozenset(pact.trio) for pact in only(Revealed, events)] == pacts
        banned = set(pacts)

        for pact in only(Revealed, events):
            betrayers = sum(play.choice == "BETRAY" for play in pact.plays)
            for play in pact.plays:
                totals[play.player] += TABLE[betrayers][play.choice == "BETRAY"] * multiplier
        for name in living:
            totals[name] -= 4 * (3 - used[name]) * multiplier
        assert {row.player: row.score for row in match.standings} == dict(totals)

        gone = {event.player for event in only(Eliminated, events)}
        assert all(totals[out] <= totals[kept] for out in gone for kept in living - gone)

    assert match.window is None


@seeded(25)
@matches
def test_whatever_is_signed_a_table_that_refuses_nobody_fills(seats, talk_windows, rng):
    match = start(seats, str(rng.random()), talk_windows=talk_windows)

    def willing_moves():
        moves = eager_moves(match, rng)
        return {player: move | HELLO | {"refuse": []} for player, move in moves.items()}

    events = play_night(match, willing_moves)

    assert len(only(Sealed, events)) == seats
    assert all(held.reach_with_it < held.reach == seats for held in only(Held, events))
