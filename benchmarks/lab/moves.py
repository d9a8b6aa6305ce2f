"""Moves a second on one core: the guide's dilemma for three, beside TextArena's."""

import gc
import time
from collections.abc import Callable, Iterator
from itertools import count
from statistics import median, quantiles
from typing import Final

import textarena

from agents.cast import NAMES
from arena.game import Terms
from arena.match import Match
from arena.menu import Move
from benchmarks.report import Report
from tests import dilemma

# The two take turns, so that a machine whose speed wanders treats them alike.
TURNS: Final = 41
SECONDS_A_TURN: Final = 0.25
WORDS: Final = "I will cooperate."


def _our_matches() -> Iterator[int]:
    """A move is a view, a menu, the move's check and its share of the resolution."""
    game, players = dilemma.load().Dilemma(), NAMES[:3]
    replies: dict[str, dict[str, Move]] = {
        "talk": {player: {"say": [{"to": "all", "text": WORDS}]} for player in players},
        "choice": {
            player: {"actions": [{"do": "defect", "player": players[seat - 1]}]}
            for seat, player in enumerate(players)
        },
    }
    for seed in count():
        match, moves = Match(Terms.agree(game, players), str(seed)), 0
        while window := match.window:
            for player in window.actors:
                match.view(player)
                moves += 1
            match.play(replies[window.name])
        yield moves


def _textarena_matches() -> Iterator[int]:
    """A move is an observation and a step. The players don't read, and always say the same."""
    replies = [f"{WORDS} [{(n + 1) % 3} cooperate] [{(n + 2) % 3} defect]" for n in range(3)]
    for seed in count():
        game = textarena.make("ThreePlayerIPD-v0")
        game.reset(num_players=3, seed=seed)
        moves, over = 0, False
        while not over:
            player, _ = game.get_observation()
            over, _ = game.step(action=replies[player])
            moves += 1
        game.close()
        yield moves


def _rate(play: Callable[[], int]) -> float:
    start, moves = time.process_time(), 0
    while (spent := time.process_time() - start) < SECONDS_A_TURN:
        moves += play()
    return moves / spent


def beside_textarena(report: Report) -> None:
    ours, theirs = _our_matches().__next__, _textarena_matches().__next__
    ours(), theirs()
    # Neither should pay for the collector's walks through the other's imports.
    gc.freeze()
    turns = [(_rate(ours), _rate(theirs)) for _ in range(TURNS)]
    dilemma_rate, ipd = (median(rates) for rates in zip(*turns, strict=True))
    low, middle, high = quantiles(one / other for one, other in turns)
    report.note(f"moves a second: Dilemma {dilemma_rate:,.0f}, ThreePlayerIPD-v0 {ipd:,.0f}")
    report.note(f"half of the turns' ratios are from {low:.2f} to {high:.2f}")
    report.floor("the dilemma's rate over TextArena's", middle, least=1)
