"""A night as the public saw it, and how each bank adds up."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arena.debrief import Finding, findings
from arena.events import Event, told_plainly
from arena.games.trust.events import Ended
from arena.games.trust.history import PlayedRound
from arena.games.trust.rules import dollars, signed_dollars
from arena.history import last_night
from arena.ranking import foremost
from arena.text import counted, listed


def recap(events: Sequence[Event]) -> list[Finding]:
    rounds = PlayedRound.read(events)
    night = last_night(rounds)
    if not night:
        return []
    ended = night[-1].ended
    return findings(
        ("Hits", [line for played in night for line in _hits(played)] or ["Nobody was killed."]),
        ("Spies", _spies(night)),
        ("Departures", [f"{x.player} left in round {x.round}." for p in night for x in p.left]),
        ("Money", _money(night)),
        ("The result", [verdict(ended)]) if ended else ("The lead", [_lead(night[0], rounds[-1])]),
    )


def sums(events: Sequence[Event]) -> dict[str, list[str]]:
    rounds = PlayedRound.read(events)
    lines = {name: [f"Opening bank: {dollars(bank)}"] for name, bank in rounds[0].before.items()}
    for played in rounds:
        for name, change in played.changes.items():
            fate = ", and was killed" if name in played.victims else ""
            lines[name].append(f"Round {played.round}: {signed_dollars(change)}{fate}")
        for left in played.left:
            lines[left.player].append(f"Round {played.round}: left")
    return lines


def verdict(ended: Ended) -> str:
    best, winners = ended.placings[0], listed(ended.winners)
    alone = len(ended.winners) == 1
    won = f"{winners} wins" if alone else f"{winners} share the win"
    won += f" with {dollars(best.bank)}{'' if alone else ' each'}"
    if not best.alive:
        return f"Nobody is left. Of the last to go, {won}."
    beaten = [row for row in ended.placings if row.alive and row.place > 1]
    if beaten:
        return f"{won}, {dollars(best.bank - beaten[0].bank)} ahead of {beaten[0].player}."
    return f"{won}, as the only one left." if alone else f"{won}."


def _hits(played: PlayedRound) -> Iterator[str]:
    for killed in played.killed:
        lost = dollars(played.after[killed.target])
        yield f"Round {played.round}: {told_plainly(killed)} A bank of {lost} is lost."
    if any(not killed.payers for killed in played.killed):
        fallen = [name for name, change in played.changes.items() if change < 0]
        if fallen:
            yield f"The banks that fell in that round belong to {listed(fallen)}."


def _spies(night: Sequence[PlayedRound]) -> list[str]:
    watched: dict[str, list[str]] = {}
    for spied in (spied for played in night for spied in played.spied):
        for payer in spied.payers:
            watched.setdefault(payer, []).append(spied.target)
    return [f"{spy} spied on {listed(dict.fromkeys(names))}." for spy, names in watched.items()]


def _money(night: Sequence[PlayedRound]) -> Iterator[str]:
    changes: Counter[str] = Counter()
    for played in night:
        changes.update(played.changes)
    if not changes:
        return
    most, least = max(changes.values()), min(changes.values())
    if most == least:
        yield f"Every bank changed by {signed_dollars(most)}." if most else "No bank changed."
    else:
        if most > 0:
            yield f"{listed(foremost(changes))} gained the most: {dollars(most)}."
        if least < 0:
            poorer = listed(name for name, change in changes.items() if change == least)
            yield f"{poorer} lost the most: {dollars(-least)}."
    takings = sum(played.takings for played in night)
    rounds = counted(sum(bool(played.after) for played in night), "round")
    yield f"The syndicate took {dollars(takings) if takings else 'nothing'} in {rounds}."


def _lead(dusk: PlayedRound, dawn: PlayedRound) -> str:
    leaders = foremost(dawn.before)
    bank = dawn.before[leaders[0]]
    if len(leaders) > 1:
        level = "All are" if len(leaders) == len(dawn.before) else f"{listed(leaders)} are"
        return f"{level} level on {dollars(bank)}."
    margin = bank - sorted(dawn.before.values())[-2]
    verb = "keeps" if leaders == foremost(dusk.before) else "takes"
    return f"{leaders[0]} {verb} the lead with {dollars(bank)}, {dollars(margin)} clear."
