"""What a night meant for one player, from what that player was told."""

from collections.abc import Iterator, Sequence

from arena.actions import Skipped
from arena.debrief import Finding, findings, refusals
from arena.events import Event, told_plainly
from arena.games.trust.history import PlayedRound, named_killers
from arena.games.trust.orders import Request
from arena.games.trust.recap import verdict
from arena.games.trust.red_lines import SNUB
from arena.games.trust.rules import Service, dollars
from arena.games.trust.situation import armed
from arena.history import among, last_night
from arena.ranking import foremost
from arena.red_lines import RedLine, covered
from arena.text import listed


def debrief(player: str, events: Sequence[Event], lines: Sequence[RedLine]) -> list[Finding]:
    rounds = PlayedRound.read(events)
    night = last_night(rounds)
    paid = [played for played in night if player in played.after]
    return findings(
        ("Where it stands", _standing(player, night, rounds[-1])),
        ("Its money", [_account(player, played) for played in paid]),
        ("Its friends", [line for played in paid for line in _favours(player, played)]),
        ("The syndicate", [line for played in paid for line in _errands(player, played)]),
        ("Threats", _threats(player, night, rounds[-1])),
        ("Your red lines", _leaks(player, paid, lines)),
        ("Refused", refusals(among(night, Skipped))),
    )


def _standing(me: str, night: Sequence[PlayedRound], latest: PlayedRound) -> Iterator[str]:
    for played in night:
        yield from (f"{me} left in round {x.round}." for x in played.left if x.player == me)
        for killed in (killed for killed in played.killed if killed.target == me):
            shield = played.orders[me].request(Service.PROTECT)
            cover = dollars(shield.amount) if shield and shield.target == me else "nothing"
            yield f"Round {played.round}: {told_plainly(killed)}"
            yield f"It had paid {cover} for its own protection."
    if latest.ended:
        yield verdict(latest.ended)
    elif me in latest.before:
        bank, leaders = latest.before[me], foremost(latest.before)
        others = listed(name for name in leaders if name != me)
        if me not in leaders:
            gap = dollars(latest.before[leaders[0]] - bank)
            yield f"{me} has {dollars(bank)}, which is {gap} behind {others}."
        elif len(leaders) > 1:
            yield f"{me} shares the lead with {others}, on {dollars(bank)}."
        else:
            yield f"{me} leads with {dollars(bank)}."


def _account(me: str, played: PlayedRound) -> str:
    cost = played.orders[me].cost
    spent = f" and paid the syndicate {dollars(cost)}" if cost else ""
    return (
        f"Round {played.round}: it received {dollars(played.received(me))}{spent}, and so had"
        f" {dollars(played.after[me])}."
    )


def _favours(me: str, played: PlayedRound) -> Iterator[str]:
    """Only the total received is known, but it shows when gifts can't have been returned."""
    allocations = played.orders[me].allocations
    received, even = played.received(me), played.even_receipts
    if allocations:
        short = received < sum(allocation.amount for allocation in allocations)
        unreturned = f" Only {dollars(received)} came in, so that was not returned in full."
        gifts = listed(map(str, allocations))
        yield f"Round {played.round}: it gave {gifts}.{unreturned if short else ''}"
    if received > even:
        extra = dollars(received - even)
        yield f"Round {played.round}: someone favoured it, with {extra} more than even splits pay."


def _errands(me: str, played: PlayedRound) -> Iterator[str]:
    for request in played.orders[me].requests:
        yield f"Round {played.round}: it paid {request}. {_outcome(request, played)}".rstrip()
    yield from map(told_plainly, played.spy_reports)


def _outcome(request: Request, played: PlayedRound) -> str:
    if request.service is Service.PROTECT:
        return "It was not enough." if request.target in played.victims else ""
    if any(failed.service is request.service for failed in played.failed):
        return f"{request.target} was too well protected."
    announced = played.killed if request.service is Service.KILL else played.spied
    named = any(one.target == request.target and one.payers for one in announced)
    return f"It worked, and {'everyone knows who paid' if named else 'nobody was named'}."


def _threats(me: str, night: Sequence[PlayedRound], latest: PlayedRound) -> Iterator[str]:
    for played in night:
        yield from (f"Round {s.round}: {told_plainly(s)}" for s in played.spied if s.target == me)
        for report in played.spy_reports:
            hit = report.orders.request(Service.KILL)
            if hit and hit.target == me:
                yield f"Round {played.round}: {report.target} paid {hit}."
    if not latest.ended and me in latest.before:
        rivals = armed(latest, me)
        killers = named_killers(night)
        yield f"Rivals who can afford a kill in the next round: {listed(rivals)}."
        if known := [name for name in rivals if name in killers]:
            yield f"Of those, {listed(known)} paid for one in this night."


def _leaks(me: str, paid: Sequence[PlayedRound], lines: Sequence[RedLine]) -> Iterator[str]:
    """What still reached the rivals whom a red line snubs by name."""
    named = [line for line in lines if line.player]
    for rival in covered(paid[0].after, named, SNUB) if paid else ():
        if share := sum(played.gifts.get((me, rival), 0) for played in paid):
            yield f"{rival} still got {dollars(share)}, as a share of unallocated profit."
