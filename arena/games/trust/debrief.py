"""What a night meant for one player, from what that player was told."""

from collections.abc import Iterator, Sequence

from arena.actions import Skipped
from arena.debrief import Finding, findings, refusals
from arena.events import Event, told_plainly
from arena.games.trust.events import Reported
from arena.games.trust.history import Page
from arena.games.trust.orders import Request
from arena.games.trust.recap import verdict
from arena.games.trust.red_lines import SNUB
from arena.games.trust.rules import PROFIT, Service, dollars
from arena.games.trust.situation import armed
from arena.history import last_night
from arena.ranking import foremost
from arena.red_lines import RedLine, covered
from arena.text import listed


def debrief(player: str, events: Sequence[Event], lines: Sequence[RedLine]) -> list[Finding]:
    pages = Page.read(events)
    night = last_night(pages)
    paid = [page for page in night if player in page.after]
    return findings(
        ("Where it stands", _standing(player, night, pages[-1])),
        ("Its money", [_account(player, page) for page in paid]),
        ("Its friends", [line for page in paid for line in _favours(player, page)]),
        ("The syndicate", [line for page in paid for line in _errands(player, page)]),
        ("Threats", _threats(player, night, pages[-1])),
        ("Your red lines", _leaks(player, paid, lines)),
        ("Refused", refusals(_skipped(events, night[0].round))),
    )


def _standing(me: str, night: Sequence[Page], latest: Page) -> Iterator[str]:
    for page in night:
        yield from (f"{me} left in round {x.round}." for x in page.left if x.player == me)
        for killed in (killed for killed in page.killed if killed.target == me):
            shield = page.orders[me].request(Service.PROTECT)
            cover = dollars(shield.amount) if shield and shield.target == me else "nothing"
            yield f"Round {page.round}: {told_plainly(killed)}"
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


def _account(me: str, page: Page) -> str:
    cost = page.orders[me].cost
    spent = f" and paid the syndicate {dollars(cost)}" if cost else ""
    return (
        f"Round {page.round}: it received {dollars(page.received(me))}{spent}, and so had"
        f" {dollars(page.after[me])}."
    )


def _favours(me: str, page: Page) -> Iterator[str]:
    """Only the total received is known, but it shows when gifts can't have been returned."""
    allocations = page.orders[me].allocations
    received, rivals = page.received(me), len(page.after) - 1
    even = PROFIT // rivals * rivals
    if allocations:
        short = received < sum(allocation.amount for allocation in allocations)
        unreturned = f" Only {dollars(received)} came in, so that was not returned in full."
        gifts = listed(map(str, allocations))
        yield f"Round {page.round}: it gave {gifts}.{unreturned if short else ''}"
    if received > even:
        extra = dollars(received - even)
        yield f"Round {page.round}: someone favoured it, with {extra} more than even splits pay."


def _errands(me: str, page: Page) -> Iterator[str]:
    for request in page.orders[me].requests:
        yield f"Round {page.round}: it paid {request}. {_outcome(request, page)}".rstrip()
    yield from map(told_plainly, page.reports)


def _outcome(request: Request, page: Page) -> str:
    if request.service is Service.PROTECT:
        return "It was not enough." if request.target in page.victims else ""
    if any(failed.service is request.service for failed in page.failed):
        return f"{request.target} was too well protected."
    announced = page.killed if request.service is Service.KILL else page.spied
    named = any(one.target == request.target and one.payers for one in announced)
    return f"It worked, and {'everyone knows who paid' if named else 'nobody was named'}."


def _threats(me: str, night: Sequence[Page], latest: Page) -> Iterator[str]:
    for page in night:
        yield from (f"Round {s.round}: {told_plainly(s)}" for s in page.spied if s.target == me)
        for report in page.reports:
            hit = report.orders.request(Service.KILL)
            if hit and hit.target == me:
                yield f"Round {page.round}: {report.target} paid {hit}."
    if not latest.ended and me in latest.before:
        rivals = armed(latest, me)
        killers = {name for page in night for killed in page.killed for name in killed.payers}
        yield f"Rivals who can afford a kill in the next round: {listed(rivals)}."
        if known := [name for name in rivals if name in killers]:
            yield f"Of those, {listed(known)} paid for one in this night."


def _leaks(me: str, paid: Sequence[Page], lines: Sequence[RedLine]) -> Iterator[str]:
    named = [line for line in lines if line.player]
    for rival in covered(paid[0].after, named, SNUB) if paid else ():
        if share := sum(page.gifts.get((me, rival), 0) for page in paid):
            yield f"{rival} still got {dollars(share)}, as a share of unallocated profit."


def _skipped(events: Sequence[Event], first_round: int) -> list[Skipped]:
    skipped: list[Skipped] = []
    for event in events:
        if isinstance(event, Reported) and event.round == first_round:
            skipped.clear()
        elif isinstance(event, Skipped):
            skipped.append(event)
    return skipped
