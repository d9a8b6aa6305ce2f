"""Prizes, and the real money that a table owes to its coaches."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from django.db.models import Case, When
from django.utils import timezone

from arena.chance import Chance
from tournament.jobs import queue
from tournament.money import ledger
from tournament.money.models import Payout
from tournament.notices.models import Mail
from tournament.tables.locking import LockedTable
from tournament.tables.models import Seat


def shares_of(pot: int, prizes: Sequence[int], ties: Sequence[int]) -> list[int]:
    """The cents for each group of tied seats, best first. A group takes the places that it covers.

    Places that nobody is left to take are shared out in proportion. Spare cents go to the first.
    """
    weights = prizes[: sum(ties)]
    places = [pot * weight // sum(weights) for weight in weights]
    places[0] += pot - sum(places)
    return [sum(places[first:last]) for first, last in pairwise(accumulate(ties, initial=0))]


def place_and_pay(table: LockedTable, placings: Sequence[Sequence[Seat]]) -> None:
    """`placings` has all the seats in tied groups, best first. The disqualified come last."""
    groups = [[seat for seat in tied if not seat.disqualified] for tied in placings]
    groups = list(filter(None, groups))
    # Only a heat, which has no pot, can be left with nobody.
    shares = shares_of(table.pot_cents, table.prizes, list(map(len, groups))) if groups else []
    groups.append([seat for tied in placings for seat in tied if seat.disqualified])
    places = list(zip(groups, accumulate(map(len, groups), initial=1), strict=False))
    whens = (When(pk__in=[seat.pk for seat in tied], then=place) for tied, place in places)
    table.seats.update(place=Case(*whens))
    for tied, cents in zip(groups, shares, strict=False):
        if cents:
            _pay(table, {seat.name: seat for seat in tied}, cents)


def _pay(table: LockedTable, tied: Mapping[str, Seat], cents: int) -> None:
    """Evenly, with spare cents by lot."""
    share, spare = divmod(cents, len(tied))
    for turn, name in enumerate(Chance(table.match.seed).shuffled(tied, "spare cents")):
        seat = tied[name]
        seat.prize_cents = share + (turn < spare)
        seat.save(update_fields=["prize_cents"])
        ledger.pay_prize(table, seat)
        if table.is_real_money and seat.prize_cents:
            owe(table, seat, Payout.Reason.PRIZE, seat.prize_cents, Payout.State.OWED)


def owe(table: LockedTable, seat: Seat, reason: str, cents: int, state: str) -> None:
    table.payouts.create(seat=seat, reason=reason, cents=cents, state=state)
    queue.start(Mail(seat=seat, occasion=Mail.Occasion.OWED))
    if state == Payout.State.OWED:
        alert_to_debts(table)


def mark_paid(table: LockedTable, payout: Payout, state: Payout.State, reference: str) -> None:
    payout.state, payout.reference, payout.paid_at = state, reference, timezone.now()
    payout.save()
    ledger.pay_out(table, payout)


def alert_to_debts(table: LockedTable) -> None:
    """One email lists all that is owed, however many refunds a cancellation makes."""
    # Lock the unsent email, so that no worker sends it before the new debt is committed.
    unsent = table.mails.select_for_update(no_key=True).filter(done_at=None, token=None)
    if not unsent.filter(occasion=Mail.Occasion.DEBTS).first():
        queue.start(Mail(tournament=table, occasion=Mail.Occasion.DEBTS))
