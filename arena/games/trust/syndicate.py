"""Processing: profits are paid, requests are charged, and the syndicate does its work."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.events import EVERYONE, Event
from arena.games.trust.events import Failed, Killed, Paid, Spied, Uncovered
from arena.games.trust.orders import Orders, Sum
from arena.games.trust.rules import ANONYMOUS_FROM, Service
from arena.games.trust.state import Account

# The payments for each service and target.
Pools = Mapping[tuple[Service, str], Sequence[Sum]]


class Processed(NamedTuple):
    # With their new banks, victims included.
    accounts: tuple[Account, ...]
    received: Mapping[str, int]
    victims: Sequence[str]
    events: Sequence[Event]


def total(sums: Iterable[Sum]) -> int:
    return sum(one.amount for one in sums)


def share_of(orders: Orders, players: int) -> int:
    """The syndicate keeps what doesn't divide."""
    return orders.unallocated // (players - 1)


def gifts_of(giver: str, orders: Orders, players: Sequence[str]) -> list[Sum]:
    """What each rival gets of one player's profit, if anything."""
    share = share_of(orders, len(players))
    chosen = {allocation.player: allocation.amount for allocation in orders.allocations}
    amounts = ((name, chosen.get(name, 0) + share) for name in players if name != giver)
    return [Sum(name, amount) for name, amount in amounts if amount]


def pools_of(orders: Mapping[str, Orders]) -> Pools:
    pools: dict[tuple[Service, str], list[Sum]] = {}
    for player, own in orders.items():
        for request in own.requests:
            pool = pools.setdefault((request.service, request.target), [])
            pool.append(Sum(player, request.amount))
    return pools


def process(round_: int, accounts: Sequence[Account]) -> Processed:
    players = [account.player for account in accounts]
    receipts: dict[str, list[Sum]] = {player: [] for player in players}
    for giver in accounts:
        for gift in gifts_of(giver.player, giver.orders, players):
            receipts[gift.player].append(Sum(giver.player, gift.amount))
    received = {player: total(sums) for player, sums in receipts.items()}
    settled = tuple(
        Account(one.player, one.bank + received[one.player] - one.orders.cost, one.orders)
        for one in accounts
    )

    events: list[Event] = [
        Paid(
            audience=(one.player,),
            round=round_,
            player=one.player,
            orders=one.orders,
            share=share_of(one.orders, len(players)),
        )
        for one in settled
    ]
    pools = pools_of({account.player: account.orders for account in accounts})
    for service in (Service.SPY, Service.KILL):
        for target in settled:
            if (service, target.player) in pools:
                events += _attempt(round_, service, target, pools, receipts)
    victims = [event.target for event in events if isinstance(event, Killed)]
    return Processed(settled, received, victims, events)


def _attempt(
    round_: int,
    service: Service,
    account: Account,
    pools: Pools,
    receipts: Mapping[str, Sequence[Sum]],
) -> Iterator[Event]:
    target = account.player
    pool = pools[service, target]
    payers = tuple(payment.player for payment in pool)
    named = () if total(pool) >= ANONYMOUS_FROM[service] else payers
    if total(pool) <= total(pools.get((Service.PROTECT, target), ())):
        for payer in payers:
            yield Failed(
                audience=(payer,), round=round_, player=payer, service=service, target=target
            )
    elif service is Service.KILL:
        yield Killed(audience=EVERYONE, round=round_, target=target, payers=named)
    else:
        if named:
            yield Spied(audience=EVERYONE, round=round_, target=target, payers=named)
        for payer in payers:
            yield Uncovered(
                audience=(payer,),
                round=round_,
                player=payer,
                target=target,
                bank=account.bank,
                orders=account.orders,
                share=share_of(account.orders, len(receipts)),
                receipts=tuple(receipts[target]),
            )
