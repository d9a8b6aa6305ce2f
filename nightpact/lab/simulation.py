"""Playing a run's matches, several at once."""

import sys
from collections.abc import Generator
from contextlib import redirect_stdout
from functools import partial
from typing import Final, NamedTuple

from nightpact.lab.outcomes import Outcome
from nightpact.lab.parallel import in_order
from nightpact.matches.budget import Budget
from nightpact.matches.own_bots import BotError
from nightpact.matches.runs import Run
from nightpact.matches.seating import SeatedMatch
from nightpact.matches.trace import Trace

# Matches sent to a worker at a time: enough that sending them costs little beside playing them.
BATCH: Final = 8


class Simulated(NamedTuple):
    record: bytes
    outcome: Outcome


def play_match(
    run: Run, number: int, budget: Budget | None = None, trace: Trace | None = None
) -> Simulated:
    if budget:
        budget.begin(number)
    traced = trace.of_match(number) if trace else None
    seated = SeatedMatch(run.lineup_of(number), run.seed_of(number), budget, trace=traced)
    try:
        # What a user's bot prints must not fall among the records.
        with redirect_stdout(sys.stderr):
            record = seated.record()
    except BotError as error:
        advice = f"To watch it, give `play` --seed {run.seed} --match {number}."
        raise BotError(f"{error} {advice}") from None
    if budget:
        budget.finish(sum(meter.microdollars for meter in seated.meters.values()))
    return Simulated(record.model_dump_json().encode(), Outcome.of(seated.match, record))


def play_matches(
    run: Run, numbers: range, jobs: int, budget: Budget | None, trace: Trace | None = None
) -> Generator[Simulated, None, None]:
    play, jobs = partial(play_match, run), max(min(jobs, len(numbers)), 1)
    if budget:
        # Threads share the cap, the trace, and the limit on calls at once.
        return in_order(partial(play, budget=budget, trace=trace), numbers, jobs, threads=True)
    return in_order(play, numbers, jobs, batch=max(min(BATCH, len(numbers) // jobs), 1))
