"""Betrayals, lies, missing pacts, and the links that decided."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from arena.events import Event
from arena.games.pact.claims import Mark
from arena.games.pact.events import Eliminated, Marked, Play, Revealed, Scored, Won
from arena.games.pact.rules import SLOTS, Choice
from arena.games.pact.standings import FIRST_OUT, FIRST_PLACE
from arena.statistics import Habit, Question, Rate, Statistics

BETRAYALS: Final = Habit("betrayals", "Betrayals", "of its choices")
BROKEN: Final = Habit("broken_promises", "Broken promises", "of its promises")
LYING: Final = Habit("lying_reports", "Lying reports", "of its reports")
MISSING: Final = Habit("missing_pacts", "Missing pacts", "of its slots")
HABITS: Final = (BETRAYALS, BROKEN, LYING, MISSING)

CUT: Final = Question("What decided a cut", FIRST_OUT.names)
WIN: Final = Question("What decided the win", FIRST_PLACE.names)
QUESTIONS: Final = (CUT, WIN)


def statistics(events: Sequence[Event]) -> Statistics:
    chosen: dict[str, list[Play]] = defaultdict(list)
    marked: dict[str, list[Marked]] = defaultdict(list)
    missing: dict[str, list[int]] = defaultdict(list)
    # A cut is decided between the last to go and the lowest to stay.
    cuts: dict[int, str] = {}
    verdicts = []
    for event in events:
        if isinstance(event, Revealed):
            for play in event.plays:
                if not play.defaulted:
                    chosen[play.player].append(play)
        elif isinstance(event, Marked) and event.mark is not Mark.VOID:
            marked[event.claimant].append(event)
        elif isinstance(event, Scored):
            for score in event.scores:
                missing[score.player].append(score.missing)
        elif isinstance(event, Eliminated):
            cuts[event.round] = event.decided_by
        elif isinstance(event, Won):
            verdicts = [*((CUT, link) for link in cuts.values()), (WIN, event.decided_by)]
    conduct = {name: _conduct(chosen[name], marked[name], missing[name]) for name in missing}
    return Statistics(conduct, verdicts)


def _conduct(
    plays: Sequence[Play], marked: Sequence[Marked], missing: Sequence[int]
) -> dict[str, Rate]:
    promises = [play.mark for play in plays if play.promise]
    promises += [one.mark for one in marked if one.claim.is_promise]
    reports = [one.mark for one in marked if not one.claim.is_promise]
    return {
        BETRAYALS.name: Rate(sum(play.choice is Choice.BETRAY for play in plays), len(plays)),
        BROKEN.name: Rate(promises.count(Mark.LIE), len(promises)),
        LYING.name: Rate(reports.count(Mark.LIE), len(reports)),
        MISSING.name: Rate(sum(missing), SLOTS * len(missing)),
    }
