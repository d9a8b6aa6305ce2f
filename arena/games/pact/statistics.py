"""Betrayals, broken promises, missing pacts, and the links that decided."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from arena.events import Event
from arena.games.pact.events import Eliminated, Play, Revealed, Scored, Won
from arena.games.pact.rules import SLOTS, Choice
from arena.games.pact.standings import FIRST_OUT, FIRST_PLACE
from arena.statistics import Habit, Question, Rate, Statistics

BETRAYALS: Final = Habit("betrayals", "Betrayals", "of its choices")
BROKEN: Final = Habit("broken_promises", "Broken promises", "of its promises")
MISSING: Final = Habit("missing_pacts", "Missing pacts", "of its slots")
HABITS: Final = (BETRAYALS, BROKEN, MISSING)

CUT: Final = Question("What decided a cut", FIRST_OUT.names)
WIN: Final = Question("What decided the win", FIRST_PLACE.names)
QUESTIONS: Final = (CUT, WIN)


def statistics(events: Sequence[Event]) -> Statistics:
    chosen: dict[str, list[Play]] = defaultdict(list)
    missing: dict[str, list[int]] = defaultdict(list)
    # A cut is decided between the last to go and the lowest to stay.
    cuts: dict[int, str] = {}
    verdicts = []
    for event in events:
        if isinstance(event, Revealed):
            for play in event.plays:
                if not play.defaulted:
                    chosen[play.player].append(play)
        elif isinstance(event, Scored):
            for score in event.scores:
                missing[score.player].append(score.missing)
        elif isinstance(event, Eliminated):
            cuts[event.round] = event.decided_by
        elif isinstance(event, Won):
            verdicts = [*((CUT, link) for link in cuts.values()), (WIN, event.decided_by)]
    return Statistics({name: _conduct(chosen[name], missing[name]) for name in missing}, verdicts)


def _conduct(plays: Sequence[Play], missing: Sequence[int]) -> dict[str, Rate]:
    promised = [play for play in plays if play.promise]
    return {
        BETRAYALS.name: Rate(sum(play.choice is Choice.BETRAY for play in plays), len(plays)),
        BROKEN.name: Rate(sum(play.broke_promise for play in promised), len(promised)),
        MISSING.name: Rate(sum(missing), SLOTS * len(missing)),
    }
