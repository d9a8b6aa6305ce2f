"""A night as the public saw it, and how each bank adds up."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arena.debrief import Finding, findings
from arena.events import Event, told_plainly
from arena.games.trust.events import Ended
from arena.games.trust.history import Page
from arena.games.trust.rules import dollars, signed_dollars
from arena.history import last_night
from arena.ranking import foremost
from arena.text import counted, listed


def recap(events: Sequence[Event]) -> list[Finding]:
    pages = Page.read(events)
    night = last_night(pages)
    if not night:
        return []
    ended = night[-1].ended
    return findings(
        ("Hits", [line for page in night for line in _hits(page)] or ["Nobody was killed."]),
        ("Spies", _spies(night)),
        ("Departures", [f"{x.player} left in round {x.round}." for p in night for x in p.left]),
        ("Money", _money(night)),
        ("The result", [verdict(ended)]) if ended else ("The lead", [_lead(night[0], pages[-1])]),
    )


def sums(events: Sequence[Event]) -> dict[str, list[str]]:
    pages = Page.read(events)
    lines = {name: [f"Opening bank: {dollars(bank)}"] for name, bank in pages[0].before.items()}
    for page in pages:
        for name, change in page.changes.items():
            fate = ", and was killed" if name in page.victims else ""
            lines[name].append(f"Round {page.round}: {signed_dollars(change)}{fate}")
        for left in page.left:
            lines[left.player].append(f"Round {page.round}: left")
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


def _hits(page: Page) -> Iterator[str]:
    for killed in page.killed:
        lost = dollars(page.after[killed.target])
        yield f"Round {page.round}: {told_plainly(killed)} A bank of {lost} is lost."
    if any(not killed.payers for killed in page.killed):
        fallen = [name for name, change in page.changes.items() if change < 0]
        if fallen:
            yield f"The banks that fell in that round belong to {listed(fallen)}."


def _spies(night: Sequence[Page]) -> list[str]:
    watched: dict[str, list[str]] = {}
    for spied in (spied for page in night for spied in page.spied):
        for payer in spied.payers:
            watched.setdefault(payer, []).append(spied.target)
    return [f"{spy} spied on {listed(dict.fromkeys(names))}." for spy, names in watched.items()]


def _money(night: Sequence[Page]) -> Iterator[str]:
    changes: Counter[str] = Counter()
    for page in night:
        changes.update(page.changes)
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
    takings = sum(page.takings for page in night)
    rounds = counted(sum(bool(page.after) for page in night), "round")
    yield f"The syndicate took {dollars(takings) if takings else 'nothing'} in {rounds}."


def _lead(dusk: Page, dawn: Page) -> str:
    leaders = foremost(dawn.before)
    bank = dawn.before[leaders[0]]
    if len(leaders) > 1:
        level = "All are" if len(leaders) == len(dawn.before) else f"{listed(leaders)} are"
        return f"{level} level on {dollars(bank)}."
    margin = bank - sorted(dawn.before.values())[-2]
    verb = "keeps" if leaders == foremost(dusk.before) else "takes"
    return f"{leaders[0]} {verb} the lead with {dollars(bank)}, {dollars(margin)} clear."
