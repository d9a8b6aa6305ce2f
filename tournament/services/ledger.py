"""Every movement of money."""

from collections.abc import Iterable, Sequence
from typing import Final

from django.db import transaction

from arena.chance import Chance
from tournament.errors import Refusal
from tournament.models import Account, Seat, Tournament, Transfer, User
from tournament.money import dollars
from tournament.selectors.balances import balance

PLAY_MONEY_CENTS: Final = 100_00


@transaction.atomic
def open_wallet(coach: User) -> Account:
    """The coach's wallet, locked. A new one comes with play money."""
    wallet, is_new = Account.objects.select_for_update(no_key=True).get_or_create(
        kind=Account.Kind.WALLET, owner=coach
    )
    if is_new:
        _grant(wallet, PLAY_MONEY_CENTS)
    return wallet


@transaction.atomic
def top_up(coach: User) -> None:
    wallet = open_wallet(coach)
    _grant(wallet, max(PLAY_MONEY_CENTS - balance(wallet), 0))


def pay_fee(table: Tournament, seat: Seat) -> None:
    payer = open_wallet(seat.coach) if seat.coach else _account_of(seat)
    if seat.coach and (held := balance(payer)) < table.fee_cents:
        fee = dollars(table.fee_cents)
        raise Refusal(f"The fee is {fee}, and you have {dollars(held)}. Top up under Your seats.")
    _transfer(Transfer.Kind.FEE, f"seat:{seat.pk}", payer, _pot(table), table.fee_cents)


def refund_fees(table: Tournament, seats: Iterable[Seat]) -> None:
    pot = _pot(table)
    for seat in seats:
        _transfer(Transfer.Kind.REFUND, f"seat:{seat.pk}", pot, _account_of(seat), table.fee_cents)


def pay_pot(table: Tournament, winners: Sequence[str]) -> None:
    """Share the pot among the winners, spare cents by lot."""
    pot = _pot(table)
    share, spare = divmod(balance(pot), len(winners))
    for turn, name in enumerate(Chance(table.match.seed).shuffled(winners, "spare cents")):
        seat = table.seats.get(name=name)
        seat.prize_cents = share + (turn < spare)
        seat.save(update_fields=["prize_cents"])
        _transfer(Transfer.Kind.PRIZE, f"seat:{seat.pk}", pot, _account_of(seat), seat.prize_cents)


def _grant(wallet: Account, cents: int) -> None:
    mint, _ = Account.objects.get_or_create(kind=Account.Kind.MINT)
    occasion = f"wallet:{wallet.pk}:{wallet.credits.count()}"
    _transfer(Transfer.Kind.GRANT, occasion, mint, wallet, cents)


def _account_of(seat: Seat) -> Account:
    if seat.coach_id is None:
        return Account.objects.get_or_create(kind=Account.Kind.HOUSE)[0]
    return Account.objects.get(owner_id=seat.coach_id)


def _pot(table: Tournament) -> Account:
    return Account.objects.get_or_create(kind=Account.Kind.POT, tournament=table)[0]


def _transfer(
    kind: Transfer.Kind, occasion: str, source: Account, target: Account, cents: int
) -> None:
    if cents:
        Transfer.objects.create(
            key=f"{kind}:{occasion}", kind=kind, source=source, target=target, cents=cents
        )
