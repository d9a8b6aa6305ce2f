"""The slowest window that twenty players can bring about by refusing one another."""

import time
from collections.abc import Callable, Iterator
from random import Random
from typing import Final

from agents.cast import NAMES
from arena.game import Terms
from arena.games import GAMES
from arena.match import Match
from benchmarks.report import Report

PLAYERS: Final = NAMES[:20]

# Whether the player in one seat refuses the player in another.
Grudge = Callable[[int, int], bool]


def _at_random(share: float, rng: Random) -> Grudge:
    return lambda one, other: rng.random() < share


def _camps(count: int, leak: float, rng: Random) -> Grudge:
    return lambda one, other: one % count != other % count and rng.random() > leak


def _outcasts(count: int, leak: float, rng: Random) -> Grudge:
    """They won't sit with each other, so the rest are in demand."""
    return lambda one, other: max(one, other) < count and rng.random() > leak


def _grudges(rng: Random) -> Iterator[Grudge]:
    for percent in range(0, 70, 2):
        yield _at_random(percent / 100, rng)
    for leak in (0, 0.1, 0.3):
        yield from (_camps(count, leak, rng) for count in range(2, 7))
        yield from (_outcasts(count, leak, rng) for count in range(5, 19))


def _slowest_window(refuses: Grudge, seed: int) -> float:
    match = Match(Terms.agree(GAMES["pact"], PLAYERS, {"talk_windows": 1}), str(seed))
    slowest = 0.0
    while window := match.window:
        seats = {name: PLAYERS.index(name) for name in window.actors}
        moves = {
            name: {
                "say": [{"to": "all", "text": "I am here."}],
                "refuse": [
                    rival for rival in seats if rival != name and refuses(seat, seats[rival])
                ],
            }
            for name, seat in seats.items()
            if window.name == "talk"
        }
        start = time.perf_counter()
        match.play(moves)
        slowest = max(slowest, time.perf_counter() - start)
    return slowest


def twenty_players(report: Report) -> None:
    times = [_slowest_window(grudge, seed) for seed, grudge in enumerate(_grudges(Random(1)))]
    report.target(f"the slowest window of {len(times)} matches of 20, in s", max(times), most=1)
