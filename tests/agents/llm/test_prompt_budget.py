import pytest

from agents.llm.sizes import usual_tokens
from arena.games import GAMES
from benchmarks.prompts import SEEDS, USUAL, measure


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_games_quote_is_made_from_what_its_prompts_measure_today(game):
    runs = [measure(game, game.usual_seats, USUAL, seed) for seed in SEEDS]

    a_move = sum(run.tokens for run in runs) / sum(run.calls for run in runs)
    assert a_move == pytest.approx(usual_tokens(game, game.usual_seats), rel=0.05)
    assert all(run.bill <= 1 and not run.cuts for run in runs)
    if game.name == "pact":
        assert all(run.tokens <= 1_000_000 and run.read >= 1 / 3 for run in runs)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_size_of_table_has_a_figure(game):
    sizes = [usual_tokens(game, seats) for seats in game.seats]

    assert sizes == sorted(sizes)
