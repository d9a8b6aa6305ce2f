from typing import NamedTuple

from django.db.models import Q, Sum

from tournament.models import Account, Tournament, Transfer, User


class StatementLine(NamedTuple):
    transfer: Transfer
    # Negative for money that left.
    cents: int
    table: Tournament | None


def balance(account: Account) -> int:
    sums = Transfer.objects.filter(Q(source=account) | Q(target=account)).aggregate(
        credit=Sum("cents", filter=Q(target=account), default=0),
        debit=Sum("cents", filter=Q(source=account), default=0),
    )
    return int(sums["credit"] - sums["debit"])


def wallet_balance(coach: User) -> int:
    wallet = Account.objects.filter(owner=coach).first()
    return balance(wallet) if wallet else 0


def statement(coach: User, most: int) -> list[StatementLine]:
    """Newest first."""
    wallet = Account.objects.filter(owner=coach).first()
    if wallet is None:
        return []
    transfers = (
        Transfer.objects.filter(Q(source=wallet) | Q(target=wallet))
        .select_related("source__tournament", "target__tournament")
        .order_by("-id")
    )
    return [
        StatementLine(
            transfer,
            transfer.cents if transfer.target == wallet else -transfer.cents,
            transfer.source.tournament or transfer.target.tournament,
        )
        for transfer in transfers[:most]
    ]
