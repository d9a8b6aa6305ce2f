"""What holds in any match."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from arena.chance import Chance
from arena.events import visible
from arena.games.auragons.hands import COLOURS, OPENING_HANDS, outcome_of, turned
from arena.games.auragons.history import history, scores
from arena.games.auragons.knowledge import possible_counts
from arena.games.auragons.statements import Topic
from nightpact.conformance.playouts import NAMES, new_match, replay, sample
from tests.arena.games.auragons.script import AURAGONS

ME = NAMES[0]
seeds = pytest.mark.parametrize("seed", range(6))


def busy_move(menu, rng):
    forms = rng.choices(menu.verbs, k=menu.most if rng.random() < 0.9 else 0)
    return {"actions": [sample(verb.shape(), rng) for verb in forms]}


@cache
def played(seed):
    """The match, and its first player's view on each day."""
    match, rng = new_match(AURAGONS, seed=str(seed)), Random(seed)
    days = [match.view_by_day(ME)]
    while window := match.window:
        match.play({actor: busy_move(match.menu(actor), rng) for actor in window.actors})
        if window.ends_night and match.window:
            days.append(match.view_by_day(ME))
    return match, days


@seeds
def test_hands_keep_six_trust_its_range_and_scores_follow_from_the_public_results(seed):
    match, _ = played(seed)

    rounds = history(match.events)
    assert any(round_.tellings for round_ in rounds)
    for round_ in rounds:
        assert round_.openings.keys() == set(NAMES[:5])
        for own in round_.openings.values():
            assert (sum(own.hand), min(own.hand) >= 0) == (6, True)
            assert all(0 <= regard.trust <= 10 for regard in own.trust)
        for told in round_.tellings:
            assert told.statement.topic.subject not in (told.speaker, *told.listeners)
    totals = scores(history(visible(match.events, None)))
    assert all(row.score == totals[row.player] for row in match.standings)


@seeds
def test_what_a_player_works_out_of_a_hand_always_allows_the_truth(seed):
    match, _ = played(seed)
    own = history(visible(match.events, ME))
    assert len(own) == match.record().windows[-1].round

    for round_ in history(match.events):
        for rival in NAMES[1:5]:
            for colour, count in zip(COLOURS, round_.openings[rival].hand, strict=True):
                assert count in possible_counts(own[: round_.round], ME, Topic(rival, colour))


@seeds
def test_a_players_memory_keeps_every_statement_that_they_heard(seed):
    match, days = played(seed)
    remembered = history(days[-1].memory.events)[:-1]

    heard = [round_.heard_by(ME) for round_ in history(match.events)[: len(remembered)]]

    assert any(heard)
    assert [round_.heard_by(ME) for round_ in remembered] == heard


@seeds
def test_imagined_hands_have_a_past_that_fits_all_that_the_player_saw(seed):
    for view in played(seed)[1]:
        state, events = AURAGONS.imagine(view, Chance("1"))
        rounds, hands = history(view.memory.events), state.hands
        clashes = [event for event in events if event.kind == "clashed"]

        for round_ in reversed(rounds):
            made_up = [clash for clash in clashes if clash.round == round_.round]
            sides = [(clash.attack.topic, clash.defence.topic) for clash in made_up]
            for attack, defence in sides:
                hands[attack.subject] = turned(hands[attack.subject], defence.colour, attack.colour)
            assert Counter(
                (one.subject, other.subject, outcome_of(one.colour, other.colour))
                for one, other in sides
            ) == Counter((duel.attacker, duel.defender, duel.outcome) for duel in round_.duels)
            assert set(round_.clashes.values()) <= set(made_up)
            assert hands[ME] == round_.openings[ME].hand
            seen = [side for clash in made_up for side in (clash.attack, clash.defence)]
            assert all(side.count for side in seen)
            for one in (*seen, round_.openings[ME].dream):
                assert hands[one.topic.subject][COLOURS.index(one.topic.colour)] == one.count
        assert set(hands.values()) <= set(OPENING_HANDS)
        assert rounds[-1].openings[ME] in events


def test_what_the_player_cannot_know_is_imagined_differently_each_time():
    view = played(0)[1][1]

    imagined = [AURAGONS.imagine(view, Chance(str(seed))).state.hands for seed in range(8)]

    assert len({tuple(hands.values()) for hands in imagined}) > 4


@seeds
def test_after_every_window_a_scene_shows_each_score_and_only_the_readers_own_hand(seed):
    for match, _ in replay(played(seed)[0]):
        runners = AURAGONS.scene(match.terms, visible(match.events, ME)).tonight.runners
        hand = match.referee.state.hands[ME]

        assert {one.player: one.score for one in runners} == {
            row.player: row.score for row in match.standings
        }
        assert {one.player: Counter(one.cards.auragons) for one in runners} == {
            **{rival: Counter({None: 6}) for rival in NAMES[1:5]},
            ME: Counter(dict(zip(COLOURS, hand, strict=True))),
        }
