"""Betrayals, lies, missing pacts, and the criteria that decided."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

from arena.events import Event
from arena.games.pact.events import Eliminated, Play, Revealed, Scored, Won
from arena.games.pact.honesty import Honesty, honesty_in
from arena.games.pact.lies import marked_claims
from arena.games.pact.rules import SLOTS, Choice
from arena.games.pact.standings import FIRST_OUT, FIRST_PLACE
from arena.statistics import Assertion, Gift, Habit, Question, Rate, Statistics
from arena.text import counted

BETRAYALS: Final = Habit("betrayals", "Betrayals", "of its choices")
BROKEN: Final = Habit("broken_promises", "Broken promises", "of its promises")
# A player who never promises breaks no promise, and would otherwise look honest.
UNPROMISED: Final = Habit("no_promise", "No promise made", "of its choices")
LYING: Final = Habit("lying_reports", "Lying reports", "of its reports")
MISSING: Final = Habit("missing_pacts", "Missing pacts", "of its slots")
HABITS: Final = (BETRAYALS, BROKEN, LYING, MISSING, UNPROMISED)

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
            verdicts = [*((CUT, criterion) for criterion in cuts.values()), (WIN, event.decided_by)]
    honesty = honesty_in(events)
    conduct = {name: _conduct(chosen[name], honesty[name], missing[name]) for name in missing}
    return Statistics(conduct, verdicts)


def assertions(events: Sequence[Event]) -> Iterator[Assertion]:
    for told in marked_claims(events):
        kind, text, verdict = told.claim.kind.value, told.words(list), told.mark.lower()
        yield Assertion(told.told_in, told.claimant, told.listeners, kind, text, verdict)


def gifts(events: Sequence[Event]) -> Iterator[Gift]:
    """A betrayer's gain, shared among those who chose to honor beside it."""
    for pact in (event for event in events if isinstance(event, Revealed)):
        honoring = [play for play in pact.plays if play.choice is Choice.HONOR]
        for taker in (play for play in pact.plays if play.points > 0 and play not in honoring):
            for giver in (play for play in honoring if not play.defaulted):
                yield Gift(giver.player, taker.player, taker.points // len(honoring))


def dossier(events: Sequence[Event], player: str) -> list[str]:
    pacts = [event for event in events if isinstance(event, Revealed) and player in event.trio]
    chosen = [(pact.round, pact.play_of(player)) for pact in pacts]
    chosen = [(round_, play) for round_, play in chosen if not play.defaulted]
    if not chosen:
        return []
    betrayals = [round_ for round_, play in chosen if play.choice is Choice.BETRAY]
    told = [f"betrayed {len(betrayals)} of {counted(len(chosen), 'pact')}"]
    if betrayals:
        told[0] += f", the last in round {betrayals[-1]}"
    honesty = honesty_in(events)[player]
    if promised := honesty.kept + honesty.broken:
        told.append(f"kept {honesty.kept} of {counted(promised, 'promise')}")
    if honesty.lying_reports:
        told.append(counted(honesty.lying_reports, "lying report"))
    return told


def _conduct(plays: Sequence[Play], honesty: Honesty, missing: Sequence[int]) -> dict[str, Rate]:
    promised = honesty.kept + honesty.broken
    reports = honesty.true_reports + honesty.lying_reports + honesty.mistaken_reports
    return {
        BETRAYALS.name: Rate(sum(play.choice is Choice.BETRAY for play in plays), len(plays)),
        BROKEN.name: Rate(honesty.broken, promised),
        LYING.name: Rate(honesty.lying_reports, reports),
        MISSING.name: Rate(sum(missing), SLOTS * len(missing)),
        UNPROMISED.name: Rate(len(plays) - promised, len(plays)),
    }
