"""What the ledger says."""

from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum

from tournament.models import Account, Currency, Payment, Payout, Tournament, Transfer, User


class StatementLine(NamedTuple):
    transfer: Transfer
    # Negative for money that left the coach's balance.
    cents: int
    table: Tournament | None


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
    """Of a transfer into a wallet or out of one."""
    came_in = transfer.target.kind == Account.Kind.WALLET
    table = transfer.source.tournament or transfer.target.tournament
    return StatementLine(transfer, transfer.cents if came_in else -transfer.cents, table)


def party_to(transfer: Transfer) -> str:
    """Who paid a table, or was paid by it."""
    return str(transfer.source.owner or transfer.target.owner or transfer.party or "the house")


def owed_to(coach: User) -> QuerySet[Payout]:
    unpaid = Payout.objects.filter(seat__coach=coach, state__in=Payout.UNPAID)
    return unpaid.select_related("tournament__organizer")


def payouts_at(table: Tournament) -> QuerySet[Payout]:
    return table.payouts.select_related("seat__coach", "sponsorship").defer("seat__memory")


def payments_at(table: Tournament) -> QuerySet[Payment]:
    payments = Payment.objects.filter(seat__tournament=table).select_related("seat__coach")
    return payments.defer("seat__memory").order_by("id")


def _touching(accounts: QuerySet[Account]) -> QuerySet[Transfer]:
    # As a list, so that the database uses both indexes and never scans the ledger.
    ids = list(accounts.values_list("pk", flat=True))
    transfers = Transfer.objects.filter(Q(source__in=ids) | Q(target__in=ids))
    return transfers.select_related("source__tournament", "target__tournament")
