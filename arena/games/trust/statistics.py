"""What players pay for, how hits go, and how matches end."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.events import Event
from arena.games.trust.events import Ended, Killed, Paid, Spied
from arena.games.trust.history import PlayedRound
from arena.games.trust.orders import Orders
from arena.games.trust.rules import LAST_STANDING, PROFIT, Service
from arena.statistics import Gift, Habit, Question, Rate, Statistics
from arena.text import tallied

HIRING: Final = {
    Service.KILL: Habit("hits", "Hits ordered", "of its rounds"),
    Service.SPY: Habit("spying", "Spies hired", "of its rounds"),
    Service.PROTECT: Habit("protection", "Protection bought", "of its rounds"),
}
ALLOCATING: Final = Habit("allocations", "Profit allocated", "of its profit")
HABITS: Final = (*HIRING.values(), ALLOCATING)

NAMED, ANONYMOUS, FOILED = "a named kill", "an anonymous kill", "stopped by protection"
HIT: Final = Question("How a hit went", (NAMED, ANONYMOUS, FOILED))
LIMIT, FEW, NOBODY = "the round limit", "one or two left", "nobody left"
END: Final = Question("What ended the match", (LIMIT, FEW, NOBODY))
QUESTIONS: Final = (HIT, END)


def statistics(events: Sequence[Event]) -> Statistics:
    rounds = PlayedRound.read(events)
    conduct = {
        name: _conduct([played.orders[name] for played in rounds if name in played.after])
        for name in rounds[0].before
    }
    verdicts = [(HIT, outcome) for played in rounds for outcome in _hits(played)]
    verdicts += [(END, _ending(played.ended)) for played in rounds if played.ended]
    return Statistics(conduct, verdicts)


def gifts(events: Sequence[Event]) -> Iterator[Gift]:
    for paid in (event for event in events if isinstance(event, Paid)):
        yield from (Gift(paid.player, one.player, one.amount) for one in paid.orders.allocations)


def dossier(events: Sequence[Event], player: str) -> list[str]:
    killed = [one.target for one in events if isinstance(one, Killed) and player in one.payers]
    spied = [one.target for one in events if isinstance(one, Spied) and player in one.payers]
    deeds = {"paid to kill": killed, "spied on": spied}
    return [f"{deed} {tallied(targets)}" for deed, targets in deeds.items() if targets]


def _conduct(rounds: Sequence[Orders]) -> dict[str, Rate]:
    rates = {
        habit.name: Rate(sum(bool(orders.request(service)) for orders in rounds), len(rounds))
        for service, habit in HIRING.items()
    }
    allocated = sum(PROFIT - orders.unallocated for orders in rounds)
    return rates | {ALLOCATING.name: Rate(allocated, PROFIT * len(rounds))}


def _hits(played: PlayedRound) -> Iterator[str]:
    yield from (NAMED if killed.payers else ANONYMOUS for killed in played.killed)
    yield from (FOILED for _ in {f.target for f in played.failed if f.service is Service.KILL})


def _ending(ended: Ended) -> str:
    survivors = sum(row.alive for row in ended.placings)
    return LIMIT if survivors > LAST_STANDING else FEW if survivors else NOBODY
