"""The shape of a cup, for every turnout."""

from collections import Counter
from hashlib import sha256

import pytest

from arena.games import GAMES
from tournament.cups import bracket
from tournament.tables.models import Tournament


def unsaved(game="pact", seats=10, advance=None):
    return Tournament(game_name=game, rules_version=1, heat_seats=seats, advance=advance)


@pytest.mark.parametrize(
    ("entries", "sizes"),
    [
        (13, [[7, 6], [6]]),
        (40, [[10] * 4, [8]]),
        (9, [[9]]),
        (1_000, [[10] * 100, [10] * 20, [10] * 4, [8]]),
    ],
)
def test_the_usual_shapes(entries, sizes):
    assert [stage.sizes for stage in bracket.stages(unsaved(), entries)] == sizes


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("advance", [None, 1, 2])
def test_every_turnout_has_even_heats_that_the_game_allows_and_one_final(game, advance):
    for aim in {game.seats[0], game.usual_seats, game.seats[-1]}:
        cup = unsaved(game.name, aim, advance and min(advance, aim // 2))
        for entries in (*range(game.seats[0], 130), 999, 1_000):
            stages = list(bracket.stages(cup, entries))
            assert (sum(stages[0].sizes), len(stages[-1].sizes)) == (entries, 1)
            for sizes, going_on in stages:
                assert max(sizes) - min(sizes) <= 1
                assert max(sizes) <= game.seats[-1]
                assert going_on < min(sizes)


@pytest.mark.parametrize("entries", [11, 57, 1_000])
def test_every_entry_and_every_place_that_goes_on_is_in_one_heat(entries):
    heats = bracket.draw(unsaved(), entries, "seed")

    drawn = [number for heat in heats for number in heat.entries]
    lots = [sha256(f"seed:{number}".encode()).hexdigest() for number in drawn]
    assert (sorted(drawn), lots) == (list(range(1, entries + 1)), sorted(lots))
    feeders = Counter(feeder for heat in heats for feeder in heat.feeders)
    assert set(feeders.values()) == {1}
    assert {feeder.heat for feeder in feeders} == set(range(1, len(heats)))
    assert all(feeder.heat < heat.number for heat in heats for feeder in heat.feeders)


def test_friends_who_enter_together_meet_no_more_often_than_chance():
    draws = (bracket.draw(unsaved(), 40, str(seed)) for seed in range(600))
    met = sum(any({1, 2} <= set(heat.entries) for heat in heats) for heats in draws)
    assert met / 600 == pytest.approx(9 / 39, abs=0.05)
