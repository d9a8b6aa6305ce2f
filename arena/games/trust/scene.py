"""A night's money and hits, as one reader knows them, ready for the templates to draw."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from arena.events import told_plainly
from arena.games.trust.arrows import curve
from arena.games.trust.history import PlayedRound
from arena.games.trust.orders import Orders, Sum
from arena.games.trust.recap import verdict
from arena.games.trust.rules import PROFIT, Service, dollars, signed_dollars
from arena.games.trust.syndicate import Pools, pools_of, share_of, total
from arena.history import last_night
from arena.ring import Arrow
from arena.text import listed

MOST_LABELS: Final = 10


class Flow(NamedTuple):
    # "share" of an even split, "gift" of an allocation, or "fee" to the syndicate.
    kind: str
    parties: tuple[str, ...]
    amount: int
    curve: Arrow
    width: str
    labelled: bool


class Incident(NamedTuple):
    # "killed", "spied", "foiled" or "left".
    kind: str
    headline: str
    detail: str
    target: str
    # The target and each known payer.
    parties: tuple[str, ...]
    curves: tuple[Arrow, ...]
    # Its turn as the dawn is revealed.
    turn: int


class Spending(NamedTuple):
    """One player's orders in a round."""

    player: str
    orders: Orders
    # What each rival got of the rest. Nothing until the round is processed.
    share: int


class ShownRound(NamedTuple):
    number: int
    is_over: bool
    is_processed: bool
    incidents: list[Incident]
    spending: list[Spending]
    takings: int


class Balance(NamedTuple):
    player: str
    bank: int
    # Over the night. Empty until a round has been processed.
    change: str
    has_fallen: bool
    is_out: bool


class Tableau:
    """All that is drawn of one night."""

    def __init__(self, seats: Sequence[str], rounds: Sequence[PlayedRound]) -> None:
        self._seats = seats
        self._played = rounds

    @cached_property
    def rounds(self) -> list[ShownRound]:
        rounds, turns = [], 0
        for played in self._played:
            incidents = [
                incident._replace(turn=turn)
                for turn, incident in enumerate(self._incidents(played), start=turns + 1)
            ]
            turns += len(incidents)
            processed = bool(played.after)
            spending = [
                Spending(name, orders, share_of(orders, len(played.after)) if processed else 0)
                for name, orders in played.orders.items()
                if processed or (orders != Orders() and not played.ended)
            ]
            rounds.append(
                ShownRound(
                    played.round, played.is_over, processed, incidents, spending, played.takings
                )
            )
        return rounds

    @cached_property
    def balances(self) -> list[Balance]:
        """Of those who began the night: the survivors first, and the richest first."""
        opening = self._played[0].before
        closing = {name: bank for played in self._played for name, bank in played.after.items()}
        last = self._played[-1]
        balances = []
        for name, bank in (opening | closing).items():
            change = bank - opening[name]
            shown = signed_dollars(change).replace("-", "\N{MINUS SIGN}") if name in closing else ""
            out = name not in last.players or name in last.victims
            balances.append(Balance(name, bank, shown, change < 0, out))
        return sorted(balances, key=lambda balance: (balance.is_out, -balance.bank))

    @property
    def top_bank(self) -> int:
        return max(1, *(balance.bank for balance in self.balances))

    @property
    def takings(self) -> int:
        return sum(played.takings for played in self._played)

    @property
    def shielded(self) -> list[str]:
        known = (orders for played in self._played for orders in played.orders.values())
        requests = (orders.request(Service.PROTECT) for orders in known)
        return list(dict.fromkeys(request.target for request in requests if request))

    @cached_property
    def flows(self) -> list[Flow]:
        """The night's sums, smallest first so that the largest is drawn on top."""
        amounts: Counter[tuple[str, str | None]] = Counter()
        chosen = set()
        for played in self._played:
            for (giver, rival), amount in played.gifts.items():
                amounts[giver, rival] += amount
                # Of a giver whose orders are unknown, this is the most that a split could pay.
                if amount > share_of(played.orders_of(giver), len(played.after)):
                    chosen.add((giver, rival))
            for name, change in played.changes.items():
                # A bank that fell paid at least the difference, whatever it received.
                amounts[name, None] += max(played.orders_of(name).cost, -change)

        rounds = sum(bool(played.after) for played in self._played)
        largest = [pair for pair, _ in amounts.most_common() if pair in chosen][:MOST_LABELS]
        flows = []
        for (giver, receiver), amount in reversed((+amounts).most_common()):
            kind = "gift" if (giver, receiver) in chosen else "share" if receiver else "fee"
            width = 0.4 + 3.6 * min(amount / (PROFIT * rounds), 1.5)
            parties = (giver, receiver) if receiver else (giver,)
            line = curve(self._seats, giver, receiver)
            labelled = (giver, receiver) in largest
            flows.append(Flow(kind, parties, amount, line, f"{width:.1f}", labelled))
        return flows

    @property
    def kinds(self) -> set[str]:
        """What the legend has to explain."""
        drawn = {one.kind for round_ in self.rounds for one in round_.incidents if one.curves}
        return drawn | {flow.kind for flow in self.flows}

    @property
    def verdict(self) -> str:
        if ended := self._played[-1].ended:
            return verdict(ended)
        victims = [name for played in self._played for name in played.victims]
        if not victims:
            return "Nobody was killed."
        return f"{listed(victims)} {'was' if len(victims) == 1 else 'were'} killed."

    def _incidents(self, played: PlayedRound) -> Iterator[Incident]:
        for left in played.left:
            yield Incident("left", told_plainly(left), "", left.player, (left.player,), (), 0)

        pools = pools_of(played.orders)
        named = {spied.target: spied.payers for spied in played.spied}
        for target in dict.fromkeys([*named, *(report.target for report in played.spy_reports)]):
            yield self._job("spied", Service.SPY, target, named.get(target, ()), pools)
        for service, target in dict.fromkeys((one.service, one.target) for one in played.failed):
            yield self._job("foiled", service, target, (), pools)
        for killed in played.killed:
            yield self._job("killed", Service.KILL, killed.target, killed.payers, pools)

    def _job(
        self, kind: str, service: Service, target: str, named: Sequence[str], pools: Pools
    ) -> Incident:
        known = {payment.player: payment for payment in pools.get((service, target), ())}
        payers = tuple(dict.fromkeys([*named, *known]))
        details = []
        if payers:
            details.append(f"Paid for by {listed(_payer(n, known.get(n)) for n in payers)}.")
        if not named and kind != "foiled":
            details.append("The syndicate named nobody.")
        if shield := pools.get((Service.PROTECT, target)):
            guards = listed(payment.player for payment in shield)
            details.append(f"{guards} paid {dollars(total(shield))} for protection.")

        job = "hit" if service is Service.KILL else "spy"
        headlines = {
            "killed": f"{target} was killed.",
            "spied": f"{target} was spied on.",
            "foiled": f"A {job} sent after {target} failed.",
        }
        curves = tuple(curve(self._seats, payer, target) for payer in payers or (None,))
        return Incident(
            kind, headlines[kind], " ".join(details), target, (target, *payers), curves, 0
        )


def _payer(name: str, payment: Sum | None) -> str:
    return f"{name} ({dollars(payment.amount)})" if payment else name


class Scene(NamedTuple):
    """A dawn brings the next night's first report, so the events alone fit either tableau."""

    seats: tuple[str, ...]
    rounds: list[PlayedRound]

    @property
    def tonight(self) -> Tableau:
        return Tableau(self.seats, [p for p in self.rounds if p.night == self.rounds[-1].night])

    @property
    def at_dawn(self) -> Tableau:
        return Tableau(self.seats, last_night(self.rounds))
