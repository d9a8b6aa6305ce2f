"""What the ledger says."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum

from tournament.accounts.models import User
from tournament.money.models import Account, Payment, Payout, Sponsorship, Transfer
from tournament.tables.models import Currency, Phase, Seat, Tournament


class StatementLine(NamedTuple):
    transfer: Transfer
    # Negative for money that left the coach's balance.
    cents: int
    table: Tournament | None


class Position(NamedTuple):
    """A table's money, in cents: in_hand + to_collect = in_pot + owed + earned."""

    # Paid in, less paid out.
    in_hand: int
    # From coaches who play on, though the record of their payment was reversed.
    to_collect: int
    in_pot: int
    # Prizes and refunds that have yet to reach coaches and sponsors.
    owed: int
    # The takings. A cancellation refunds them.
    earned: int


def balance(account: Account) -> int:
    sums = Transfer.objects.filter(Q(source=account) | Q(target=account)).aggregate(
        credit=Sum("cents", filter=Q(target=account), default=0),
        debit=Sum("cents", filter=Q(source=account), default=0),
    )
    return int(sums["credit"] - sums["debit"])


def wallet_balance(coach: User, currency: Currency = Currency.PLAY) -> int:
    wallet = Account.objects.filter(owner=coach, currency=currency).first()
    return balance(wallet) if wallet else 0


def transfers_of(coach: User) -> QuerySet[Transfer]:
    """Newest first, in both currencies."""
    return _touching(Account.objects.filter(owner=coach)).order_by("-id")


def transfers_at(table: Tournament) -> QuerySet[Transfer]:
    """Oldest first."""
    transfers = _touching(Account.objects.filter(tournament=table))
    return transfers.select_related("source__owner", "target__owner").order_by("id")


def statement_line(transfer: Transfer) -> StatementLine:
    """A transfer into a coach's wallet or out of it, as their statement shows it."""
    came_in = transfer.target.kind == Account.Kind.WALLET
    table = transfer.source.tournament or transfer.target.tournament
    return StatementLine(transfer, transfer.cents if came_in else -transfer.cents, table)


def party_to(transfer: Transfer) -> str:
    """Who paid a table, or was paid by it."""
    return str(transfer.source.owner or transfer.target.owner or transfer.party or "the house")


def owed_to(coach: User) -> QuerySet[Payout]:
    unpaid = Payout.objects.filter(seat__coach=coach, state__in=Payout.UNPAID)
    return unpaid.select_related("tournament__organizer")


def unpaid_seats() -> QuerySet[Payment]:
    """The payments of seats that play, or have played, though their record was reversed."""
    unpaid = Payment.objects.filter(paid_at=None, seat__state=Seat.State.SEATED)
    return unpaid.exclude(seat__tournament__phase=Phase.CANCELLED)


def owed_by(coach: User) -> QuerySet[Payment]:
    return unpaid_seats().filter(seat__coach=coach).select_related("seat__tournament__organizer")


def total(rows: QuerySet[Payment] | QuerySet[Payout]) -> int:
    return int(rows.aggregate(total=Sum("cents", default=0))["total"])


def position_of(table: Tournament) -> Position:
    held = {account.kind: balance(account) for account in Account.objects.filter(tournament=table)}
    pot, takings = held.get(Account.Kind.POT, 0), held.get(Account.Kind.TAKINGS, 0)
    return Position(
        in_hand=-held.get(Account.Kind.TILL, 0) if table.is_real_money else pot + takings,
        to_collect=total(unpaid_seats().filter(seat__tournament=table)),
        in_pot=pot,
        owed=total(table.payouts.filter(state__in=Payout.UNPAID)),
        earned=takings,
    )


def top_ups_at(table: Tournament) -> QuerySet[Sponsorship]:
    return table.sponsorships.select_related("reversal", "payout").order_by("id")


def payouts_at(table: Tournament) -> QuerySet[Payout]:
    return table.payouts.select_related("seat__coach", "sponsorship")


def payments_at(table: Tournament) -> QuerySet[Payment]:
    payments = Payment.objects.filter(seat__tournament=table)
    return payments.select_related("seat__coach", "seat__tournament", "seat__payout").order_by("id")


class Movement(NamedTuple):
    what: str
    who: str
    cents: int


def movements_of(table: Tournament) -> list[Movement]:
    """Each party's total of each kind, newest first, less whatever was reversed or came back."""
    transfers = {transfer.key: transfer for transfer in transfers_at(table).reverse()}
    cents: Counter[tuple[str, str]] = Counter()
    for transfer in transfers.values():
        who = party_to(transfer)
        if transfer.kind in Transfer.REVERSALS.values():
            cents[transfers[transfer.reversed_key].title, who] -= transfer.cents
        elif transfer.kind == Transfer.Kind.RETURNED:
            cents[Transfer.Kind.PAYOUT.label, who] -= transfer.cents
        else:
            cents[transfer.title, who] += transfer.cents
    return [Movement(what, who, amount) for (what, who), amount in cents.items() if amount]


def _touching(accounts: QuerySet[Account]) -> QuerySet[Transfer]:
    # As a list, so that the database uses both indexes and never scans the ledger.
    ids = list(accounts.values_list("pk", flat=True))
    transfers = Transfer.objects.filter(Q(source__in=ids) | Q(target__in=ids))
    return transfers.select_related("source__tournament", "target__tournament")
