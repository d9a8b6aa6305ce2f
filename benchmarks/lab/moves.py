"""Moves a second on one core: the pact game with bots, beside TextArena's simplest relative."""

import gc
import time
from collections.abc import Callable, Iterator
from itertools import count, cycle
from statistics import median, quantiles
from typing import Final

import textarena

from agents.bots import BOTS
from agents.cast import NAMES
from agents.table import Table
from arena.game import Terms
from arena.games import GAMES
from arena.match import Match
from benchmarks.report import Report

# The two take turns, so that a machine whose speed wanders treats them alike.
TURNS: Final = 41
SECONDS_A_TURN: Final = 0.25


def _pact_matches() -> Iterator[int]:
    """A move is a view, a menu, a bot's thinking, the check and its share of the resolution."""
    game = GAMES["pact"]
    terms = Terms.agree(game, NAMES[: game.usual_seats])
    bots = dict(zip(terms.players, cycle(BOTS[game.name])))
    for seed in count():
        yield sum(len(played.replies) for played in Table(Match(terms, str(seed)), bots).play())


def _textarena_matches() -> Iterator[int]:
    """A move is an observation and a step. The players don't read, and always say the same."""
    for seed in count():
        game = textarena.make("ThreePlayerIPD-v0")
        game.reset(num_players=3, seed=seed)
        moves, over = 0, False
        while not over:
            player, _ = game.get_observation()
            left, right = (player + 1) % 3, (player + 2) % 3
            over, _ = game.step(action=f"I will cooperate. [{left} cooperate] [{right} defect]")
            moves += 1
        game.close()
        yield moves


def _rate(play: Callable[[], int]) -> float:
    start, moves = time.process_time(), 0
    while (spent := time.process_time() - start) < SECONDS_A_TURN:
        moves += play()
    return moves / spent


def beside_textarena(report: Report) -> None:
    ours, theirs = _pact_matches().__next__, _textarena_matches().__next__
    ours(), theirs()
    # Neither should pay for the collector's walks through the other's imports.
    gc.freeze()
    turns = [(_rate(ours), _rate(theirs)) for _ in range(TURNS)]
    pact, ipd = (median(rates) for rates in zip(*turns, strict=True))
    low, middle, high = quantiles(one / other for one, other in turns)
    report.note(f"moves a second: Pact {pact:,.0f}, ThreePlayerIPD-v0 {ipd:,.0f}")
    report.note(f"half of the turns' ratios are from {low:.2f} to {high:.2f}")
    report.floor("Pact's rate over TextArena's", middle, least=1 / 3)
