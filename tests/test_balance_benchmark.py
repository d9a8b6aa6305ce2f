import pickle
from importlib import import_module

import pytest

from arena.games import GAMES
from benchmarks.balance.trials import play


@pytest.mark.parametrize("game", GAMES)
def test_every_challenger_can_be_sent_to_a_worker_and_plays_a_match_out(game):
    for challenger in import_module(f"benchmarks.balance.{game}").CHALLENGERS:
        assert play(game, 0, pickle.loads(pickle.dumps(challenger))).window is None
