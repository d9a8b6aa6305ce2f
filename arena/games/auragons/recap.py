"""A night as the public saw it, and how each score adds up."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arena.debrief import Finding, findings
from arena.events import Event
from arena.games.auragons.events import Ended
from arena.games.auragons.hands import in_words
from arena.games.auragons.history import PlayedRound, duels_in, history, scores
from arena.games.auragons.rules import Outcome
from arena.history import last_night
from arena.ranking import foremost
from arena.text import counted, listed


def recap(events: Sequence[Event]) -> list[Finding]:
    rounds = history(events)
    night = last_night(rounds)
    if not night:
        return []
    told = findings(("The duels", _duels(night)), ("Feuds", _feuds(rounds, night)))
    if ended := night[-1].ended:
        hands = [f"{one.player}: {in_words(one.hand)}." for one in ended.finishers]
        result = [verdict(ended), *_reputations(ended)]
        return [*told, *findings(("The result", result), ("The last hands", hands))]
    return [*told, Finding("The lead", (lead(rounds),))]


def sums(events: Sequence[Event]) -> dict[str, list[str]]:
    rounds = history(events)
    lines: dict[str, list[str]] = {name: [] for name in rounds[0].opening.players}
    for played in rounds:
        for duel in played.duels:
            points = duel.points
            if gain := points[duel.attacker]:
                deed = f"{'beat' if gain > 0 else 'lost to'} {duel.defender}"
                lines[duel.attacker].append(f"Round {played.round}: {deed}, {gain:+}")
            if loss := points[duel.defender]:
                wound = f"beaten by {duel.attacker}"
                lines[duel.defender].append(f"Round {played.round}: {wound}, {loss:+}")
    return lines


def verdict(ended: Ended) -> str:
    best, winners = ended.finishers[0], ended.winners
    how = "the goal reached" if ended.goal_reached else "the rounds played out"
    if len(winners) > 1:
        return f"With {how}, {listed(winners)} share the win on {best.score}."
    won, second = f"With {how}, {best.player} wins on {best.score}", ended.finishers[1]
    if second.score < best.score:
        return f"{won}, {best.score - second.score} ahead of {second.player}."
    trust = f"{best.trust_received} to {second.trust_received}"
    return f"{won}, level with {second.player} but more trusted: {trust}."


def lead(rounds: Sequence[PlayedRound]) -> str:
    totals = scores(rounds)
    best = max(totals.values(), default=0)
    if best <= 0:
        return "Nobody has a score above 0."
    leaders = foremost(totals)
    return f"{listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'} on {best}."


def _duels(night: Sequence[PlayedRound]) -> Iterator[str]:
    duels = duels_in(night)
    if not duels:
        yield "Nobody attacked."
        return
    outcomes = Counter(duel.outcome for duel in duels)
    tally = listed(f"{outcome} {outcomes[outcome]}" for outcome in Outcome if outcomes[outcome])
    yield f"In {counted(len(duels), 'duel')}, the attacker {tally}."
    changes = scores(night)
    if (gain := max(changes.values())) > 0:
        yield f"{listed(foremost(changes))} gained the most: {gain:+}."
    targets = Counter(duel.defender for duel in duels)
    if len(hunted := foremost(targets)) == 1 and targets[hunted[0]] > 2:
        beaten = sum(d.defender == hunted[0] and d.outcome is Outcome.WON for d in duels)
        yield f"{hunted[0]} faced {targets[hunted[0]]} of the attacks, and lost {beaten or 'none'}."


def _feuds(rounds: Sequence[PlayedRound], night: Sequence[PlayedRound]) -> Iterator[str]:
    attacks = Counter((duel.attacker, duel.defender) for duel in duels_in(rounds))
    tonight = dict.fromkeys((duel.attacker, duel.defender) for duel in duels_in(night))
    for attacker, defender in tonight:
        if (times := attacks[attacker, defender]) > 2:
            yield f"{attacker} has attacked {defender} {times} times."
        if (defender, attacker) in tonight and attacker < defender:
            yield f"{attacker} and {defender} attacked each other."


def _reputations(ended: Ended) -> Iterator[str]:
    received = Counter({one.player: one.trust_received for one in ended.finishers})
    most, least = max(received.values()), min(received.values())
    if most > least:
        doubted = listed(name for name, trust in received.items() if trust == least)
        yield f"Most trusted: {listed(foremost(received))}, on {most}."
        yield f"Least trusted: {doubted}, on {least}."
