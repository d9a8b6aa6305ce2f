"""What a table's models have cost. Amounts are in microdollars."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Count, QuerySet, Sum

from tournament.spending.models import Budget, ModelCall, Purpose, Tariff
from tournament.tables.launch_terms import USUAL_SERIES
from tournament.tables.models import Seat, Series, Tournament
from tournament.tables.organizers import organizers_of


@dataclass
class Spending:
    calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    written_tokens: int = 0
    output_tokens: int = 0
    by_purpose: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Purpose.values, 0))

    @property
    def cost(self) -> int:
        return sum(self.by_purpose.values())


def cost_of(calls: QuerySet[ModelCall]) -> int:
    return int(calls.aggregate(spent=Sum("cost", default=0))["spent"])


def calls_under(budget: Budget) -> QuerySet[ModelCall]:
    """A cup's cap is for its heats' calls too."""
    heats = budget.tournament.heats.values_list("pk", flat=True) if budget.tournament.is_cup else ()
    return ModelCall.objects.filter(budget__in=[budget.pk, *heats])


def needed_cap(table: Tournament) -> int | None:
    """In a pause for the cap, the cap that would finish the match."""
    return Budget.objects.filter(tournament=table).values_list("needed_cap", flat=True).first()


def committed_in(series: Series) -> int:
    """The cost of the series' ended tables, plus the caps of its unfinished ones."""
    budgets = Budget.objects.filter(tournament__series=series)
    caps = budgets.filter(tournament__ended_at=None).aggregate(caps=Sum("cap", default=0))["caps"]
    ended = budgets.exclude(tournament__ended_at=None)
    return int(caps) + cost_of(ModelCall.objects.filter(budget__in=ended))


def cap_to_repeat(table: Tournament) -> int:
    """The cap that its series has once repeating is turned on. It grows only if it has no room."""
    own = Budget.objects.filter(tournament=table).values_list("cap", flat=True).first() or 0
    series = Series.objects.filter(tables=table).first()
    cap, committed = (series.cap, committed_in(series)) if series else (own, own)
    return cap if committed + own <= cap else committed + (USUAL_SERIES - 1) * own


class Costs(NamedTuple):
    total: Spending
    # Only those on a model.
    seats: list[tuple[Seat, Spending]]
    models: list[tuple[Tariff, Spending]]


def spending_of(budget: Budget) -> Costs:
    total = Spending()
    by_seat: dict[int | None, Spending] = defaultdict(Spending)
    by_model: dict[str, Spending] = defaultdict(Spending)
    sums = (
        calls_under(budget)
        .values("seat_id", "model", "purpose")
        .annotate(
            count=Count("pk"),
            sent=Sum("input_tokens"),
            cached=Sum("cached_tokens"),
            written=Sum("written_tokens"),
            made=Sum("output_tokens"),
            spent=Sum("cost"),
        )
    )
    for row in sums:
        for spending in (total, by_seat[row["seat_id"]], by_model[row["model"]]):
            spending.calls += row["count"]
            spending.input_tokens += row["sent"]
            spending.cached_tokens += row["cached"]
            spending.written_tokens += row["written"]
            spending.output_tokens += row["made"]
            spending.by_purpose[row["purpose"]] += row["spent"]
    seats = (seat for seat in budget.tournament.seats.all() if seat.model)
    return Costs(
        total,
        [(seat, by_seat[seat.pk]) for seat in seats],
        [(tariff, by_model[tariff.model]) for tariff in budget.tariffs.all()],
    )


class ShownCosts(NamedTuple):
    """What the organizer may see now. None stands for a cost that must wait for the end."""

    total: Spending | None
    seats: list[tuple[Seat, Spending]]
    models: list[tuple[Tariff, Spending | None]]


def shown_spending(budget: Budget) -> ShownCosts:
    table, costs = budget.tournament, spending_of(budget)
    by_seat, in_all = may_see_spending_by_seat(table), may_see_total_spending(table)
    # Among several models, one may have a single seat.
    by_model = by_seat if table.mixes_models else in_all
    return ShownCosts(
        costs.total if in_all else None,
        costs.seats if by_seat else [],
        [(tariff, spending if by_model else None) for tariff, spending in costs.models],
    )


def may_see_spending_by_seat(table: Tournament) -> bool:
    """The sizes of a rival's calls hint at their chat, their private talk and their role."""
    if table.is_cup:
        return False
    own = Seat.objects.filter(tournament=table.cup_id or table.pk, coach__in=organizers_of(table))
    has_ended = (table.cup or table).is_over
    return has_ended or not (table.hides_roles or own.exists())


def may_see_total_spending(table: Tournament) -> bool:
    """Beside bots, programs or cheaper models, the total may be one agent's, and tell its role."""
    if not table.hides_roles:
        return True
    return not table.mixes_models and all(seat.model for seat in table.seats.all())
