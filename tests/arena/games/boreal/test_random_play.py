"""What must hold in every match."""

from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from arena.events import visible
from arena.games.boreal.winter import Winter
from nightpact.conformance.playouts import new_match, random_match, random_moves, replay, seeded
from tests.arena.games.boreal.script import BOREAL


def in_play(match):
    return Counter(totem for member in match.referee.state.members for totem in member.totems)


@seeded(10)
@given(seats=st.integers(6, 11), seed=st.integers(0, 10**6))
def test_totems_are_conserved_and_every_player_can_keep_track_of_their_own(seats, seed):
    match, rng = new_match(BOREAL, seats, str(seed)), Random(seed)

    while match.window:
        expected, was = in_play(match), match.referee.state
        events = match.play(random_moves(match, rng))
        for event in events:
            if event.kind == "crafted":
                expected.update(event.made)
                expected.subtract(event.lost)
            elif event.kind == "built":
                expected[event.totem] += event.kept
            elif event.kind == "burned":
                expected["hunger"] -= event.hunger
            elif event.kind == "spent":
                expected.update(event.copies)
                expected.subtract(event.totems)
        state = match.referee.state
        if len(state.living) == len(was.living):
            assert in_play(match) == expected
        assert in_play(match) <= expected

        for name, member in state.living.items():
            winter = Winter(match.view(name).memory.events)
            assert len(member.totems) <= 8
            assert (winter.held[name], winter.morale) == (member.totems, state.morale)
            assert tuple(winter.gifts_of(name)[: len(member.gifts)]) == member.gifts
            if match.window:
                own = [offer for offer in state.offers if name in (offer.giver, offer.taker)]
                assert winter.now.open_offers == own

    whole = Winter(match.events)
    assert match.referee.state.morale == 5 + sum(tally.change for tally in whole.tallies)
    assert all(fate.met == whole.has_met(fate.player) for fate in whole.ended.fates)
    for one, tally in whole.suns:
        assert one.fed.total() == tally.food + 2 * tally.hunger
        assert one.fed.total() + one.contributed.total() == len(tally.given)


def test_after_every_window_a_scene_shows_the_morale_the_round_and_only_the_readers_own_card():
    for match, _ in replay(random_match(BOREAL)):
        state, reader = match.referee.state, match.window.actors[0]
        scene = BOREAL.scene(match.terms, visible(match.events, reader))
        (card,) = scene.cards

        assert (scene.morale, scene.now.number) == (state.morale, match.window.round)
        assert (card.dealt.player, card.dealt.role) == (reader, state.living[reader].role)
        assert {one.totem: one.number for one in card.stacks} == Counter(
            state.living[reader].totems
        )
