"""Many matches, in order, however many are played at once."""

import signal
from collections import deque
from collections.abc import Iterator
from functools import partial
from multiprocessing.pool import Pool, ThreadPool
from typing import NamedTuple

from agents.llm.meter import Tally
from agents.table import Table
from arena.chance import Chance
from arena.match import Match
from tournament.terminal.lineup import Lineup


class Outcome(NamedTuple):
    record: bytes
    winners: list[str]


def simulate(lineup: Lineup, seed: int, matches: int, jobs: int) -> Iterator[Outcome]:
    play = partial(_play, lineup, seed)
    if jobs == 1:
        yield from map(play, range(matches))
    elif lineup.uses_a_model:
        # Threads share the limit on calls at once; processes would each have their own.
        with ThreadPool(jobs) as pool:
            yield from pool.imap(play, range(matches))
    else:
        with Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            yield from pool.imap(play, range(matches), chunksize=4)


def _play(lineup: Lineup, seed: int, number: int) -> Outcome:
    # A plain number, so that `play --seed` can show any one of them.
    match = Match(lineup.terms, str(Chance(str(seed)).below(10**15, "match", number)))
    deque(Table(match, lineup.agents(Tally()), lineup.patience).play(), maxlen=0)
    record = match.record(prompt=lineup.prompt)
    return Outcome(record.model_dump_json().encode(), record.result["placings"][0])
