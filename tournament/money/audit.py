"""The audit: each account must hold just what the seats and payments say it should."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db import connection, transaction
from django.db.models import Count, F, Q, QuerySet, Sum

from nightpact.formats.dollars import dollars
from tournament.money.balances import unpaid_seats
from tournament.money.models import Account, Payment, Payout, Sponsorship, Transfer
from tournament.tables.models import Currency, Phase, Seat, Tournament

Kind = Account.Kind


@dataclass
class Audit:
    transfers: int
    # By currency, then by kind of account.
    totals: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    faults: list[str] = field(default_factory=list)


def audit() -> Audit:
    is_outermost = not connection.in_atomic_block
    with transaction.atomic():
        if is_outermost and connection.vendor == "postgresql":
            # One snapshot, so that it can run beside a live site.
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        return _audit()


def _audit() -> Audit:
    found = Audit(Transfer.objects.count())
    mixed = Transfer.objects.exclude(source__currency=F("target__currency"))
    found.faults += [f"Transfer {transfer.key} mixes play and real money." for transfer in mixed]

    held = _sums(Transfer.objects.all(), "target")
    held.subtract(_sums(Transfer.objects.all(), "source"))
    due = dict(_due_at_tables(found.faults))
    owed = _sums(Payout.objects.filter(state__in=Payout.UNPAID), "seat__coach")
    owed.subtract(_sums(unpaid_seats(), "seat__coach"))
    for account in Account.objects.select_related("owner").iterator():
        cents = held[account.pk]
        found.totals[account.currency][account.kind] += cents
        if account.tournament_id:
            expected = due.pop((account.tournament_id, account.kind), 0)
            found.faults += _mismatch(_title(account.tournament_id, account.kind), cents, expected)
        elif account.currency == Currency.REAL:
            title = f"The real money of {account.owner}"
            found.faults += _mismatch(title, cents, owed.pop(account.owner_id, 0))
        elif account.owner and cents < 0:
            found.faults.append(f"The play money of {account.owner} is {dollars(cents)}.")
    for (table_id, kind), expected in due.items():
        found.faults += _mismatch(_title(table_id, kind), 0, expected)
    found.faults += _prizes_gone_astray()
    found.faults += _false_reversals()
    return found


def _due_at_tables(faults: list[str]) -> Iterator[tuple[tuple[int, str], int]]:
    seated = Seat.objects.order_by().values("tournament")
    seats = {
        row["tournament"]: row
        for row in seated.annotate(all=Count("pk"), coached=Count("coach"), won=Sum("prize_cents"))
    }
    top_ups = _sums(Sponsorship.objects.filter(reversal=None), "tournament")
    paid_in = _sums(Payment.objects.exclude(paid_at=None), "seat__tournament")
    paid_out = _sums(Payout.objects.exclude(state__in=Payout.UNPAID), "tournament")
    to_sponsors = _sums(Payout.objects.filter(seat=None, state__in=Payout.UNPAID), "tournament")
    for table in Tournament.objects.defer("standings").iterator():
        pk, row = table.pk, seats.get(table.pk, {"all": 0, "coached": 0, "won": 0})
        fees = row["coached" if table.is_real_money else "all"] * table.fee_cents
        pot = fees + top_ups[pk] if table.has_pot else 0
        takings = row["coached"] * table.service_fee_cents + (0 if table.has_pot else fees)
        yield (pk, Kind.POT), 0 if table.is_over else pot
        yield (pk, Kind.TAKINGS), 0 if table.phase == Phase.CANCELLED else takings
        if table.is_real_money:
            yield (pk, Kind.TILL), paid_out[pk] - paid_in[pk] - top_ups[pk]
            yield (pk, Kind.SPONSORS), to_sponsors[pk]
        won = pot if table.phase == Phase.FINISHED else 0
        faults += _mismatch(f"What was won at table {pk}", row["won"], won)
        faults += _mismatch(
            f"What table {pk} shows as sponsored", table.sponsored_cents, top_ups[pk]
        )


def _prizes_gone_astray() -> Iterator[str]:
    """The right sum to the wrong coach would leave every total as it should be."""
    prizes = Transfer.objects.filter(kind=Transfer.Kind.PRIZE)
    paid = set(prizes.values_list("key", "target__owner", "cents"))
    won = Seat.objects.filter(~Q(prize_cents=0)).values_list("pk", "coach", "prize_cents")
    wrong = paid ^ {(f"prize:seat:{pk}", coach, cents) for pk, coach, cents in won}
    for key in sorted({key for key, _, _ in wrong}):
        yield f"Transfer {key} is not the prize that its seat won."


def _false_reversals() -> Iterator[str]:
    """A reversal's key names the transfer that it must mirror."""
    for reversal in Transfer.objects.filter(kind__in=Transfer.REVERSALS.values()).iterator():
        mirrored = Transfer.objects.filter(
            key=reversal.reversed_key,
            source=reversal.target_id,
            target=reversal.source_id,
            cents=reversal.cents,
        )
        if not mirrored.exists():
            yield f"Transfer {reversal.key} does not mirror the transfer that it reverses."


def _sums(rows: QuerySet[Any], by: str) -> Counter[Any]:
    return Counter(dict(rows.order_by().values_list(by).annotate(Sum("cents"))))


def _title(table_id: int, kind: str) -> str:
    return f"The {kind} account of table {table_id}"


def _mismatch(title: str, cents: int, expected: int) -> list[str]:
    return [] if cents == expected else [f"{title} is {dollars(cents)}, not {dollars(expected)}."]
