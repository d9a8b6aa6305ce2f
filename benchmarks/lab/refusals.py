"""The slowest window that twenty players can bring about by refusing and signing."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from random import Random
from typing import Any, Final, NamedTuple

from agents.cast import NAMES
from arena.game import Terms
from arena.games import GAMES
from arena.games.pact.events import Held
from arena.games.pact.rules import MOST_SIGNED
from arena.match import Match
from benchmarks.report import Report

PLAYERS: Final = NAMES[:20]

# Whether the player in one seat refuses the player in another.
Grudge = Callable[[int, int], bool]
# Each player's list.
Lists = dict[str, list[list[str]]]


class Timing(NamedTuple):
    seconds: float
    holds: int


def _at_random(share: float, rng: Random) -> Grudge:
    return lambda one, other: rng.random() < share


def _camps(count: int, leak: float, rng: Random) -> Grudge:
    return lambda one, other: one % count != other % count and rng.random() > leak


def _outcasts(count: int, leak: float, rng: Random) -> Grudge:
    """They won't sit with each other, so the rest are in demand."""
    return lambda one, other: max(one, other) < count and rng.random() > leak


def _grudges(rng: Random) -> Iterator[Grudge]:
    for percent in (*range(0, 70, 2), 80, 100):
        yield _at_random(percent / 100, rng)
    for leak in (0, 0.1, 0.3):
        yield from (_camps(count, leak, rng) for count in range(2, 7))
        yield from (_outcasts(count, leak, rng) for count in range(5, 19))


def _lists(players: Sequence[str], signers: Sequence[int], rng: Random) -> Lists:
    """As full as can be, of trios that are each signed by one of these numbers of members."""
    lists: Lists = {name: [] for name in players}
    for _ in range(1000 if signers else 0):
        trio = sorted(rng.sample(players, 3))
        own = [lists[name] for name in rng.sample(trio, rng.choice(signers))]
        if all(len(trios) < MOST_SIGNED and trio not in trios for trios in own):
            for trios in own:
                trios.append(trio)
    return lists


def talk_moves(
    players: Sequence[str], refuses: Grudge, signers: Sequence[int], rng: Random
) -> Mapping[str, Any]:
    """For these players, who refuse everyone else."""
    lists = _lists(players, signers, rng)
    return {
        name: {
            "say": [{"to": "all", "text": "I am here."}],
            "sign": lists[name],
            "refuse": [
                rival
                for other, rival in enumerate(PLAYERS)
                if rival != name and (rival not in players or refuses(seat, other))
            ],
        }
        for seat, name in enumerate(players)
    }


def tables(rng: Random) -> Iterator[Mapping[str, Any]]:
    """Ten who keep to themselves give the exact search its most work; more, the bounded one."""
    for signers, size in product([(), (1,), (2,), (3,), (1, 2, 3)], (10, 11, 20)):
        for grudge in _grudges(rng):
            yield talk_moves(PLAYERS[:size], grudge, signers, rng)


def _timed(moves: Mapping[str, Any], seed: int) -> Timing:
    """With one talk window, every seal, every hold and last call fall in the same one."""
    match = Match(Terms.agree(GAMES["pact"], PLAYERS, {"talk_windows": 1}), str(seed))
    start = time.process_time()
    events = match.play(moves)
    return Timing(time.process_time() - start, Counter(map(type, events))[Held])


def twenty_players(report: Report) -> None:
    timings = [_timed(moves, seed) for seed, moves in enumerate(tables(Random(1)))]
    report.note(f"the most holds in one window: {max(timing.holds for timing in timings)}")
    slowest = max(timing.seconds for timing in timings)
    report.target(f"the slowest of {len(timings):,} windows of 20, in s of CPU", slowest, most=1)
