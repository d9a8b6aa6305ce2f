"""What a table's model has cost. Amounts are in microdollars."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from agents.contract import Cause
from agents.cuts import Squeeze
from tournament.models import Budget, Decision, ModelCall, Purpose, Seat, Tournament


@dataclass
class Spending:
    calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    by_purpose: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Purpose.values, 0))

    @property
    def cost(self) -> int:
        return sum(self.by_purpose.values())


def cost_of(calls: QuerySet[ModelCall]) -> int:
    return int(calls.aggregate(spent=Sum("cost", default=0))["spent"])


def spending_of(budget: Budget) -> tuple[Spending, list[tuple[Seat, Spending]]]:
    """The whole table's, and each model seat's."""
    total = Spending()
    by_seat: dict[int | None, Spending] = defaultdict(Spending)
    sums = budget.calls.values("seat_id", "purpose").annotate(
        count=Count("pk"),
        sent=Sum("input_tokens"),
        cached=Sum("cached_tokens"),
        made=Sum("output_tokens"),
        spent=Sum("cost"),
    )
    for row in sums:
        for spending in (total, by_seat[row["seat_id"]]):
            spending.calls += row["count"]
            spending.input_tokens += row["sent"]
            spending.cached_tokens += row["cached"]
            spending.output_tokens += row["made"]
            spending.by_purpose[row["purpose"]] += row["spent"]
    seats = budget.tournament.seats.filter(temperament="").defer("memory")
    return total, [(seat, by_seat[seat.pk]) for seat in seats]


class Mishap(NamedTuple):
    """Something that befell a table's moves, and that whoever runs it can mend."""

    sentence: str
    remedy: str


def mishaps_at(table: Tournament) -> list[Mishap]:
    """Defaults and shortened prompts, in closed windows."""
    mendable = [cause for cause in Cause if cause.remedy]
    counts = (
        Decision.objects.filter(window__tournament=table, window__closed_at__isnull=False)
        .filter(Q(default__in=mendable) | ~Q(squeeze=""))
        .values_list("default", "squeeze")
        .annotate(Count("pk"))
    )
    defaults, squeezes = Counter[str](), Counter[str]()
    for default, squeeze, count in counts:
        defaults[default] += count
        squeezes[squeeze] += count
    mishaps = []
    for cause in mendable:
        if count := defaults[cause]:
            were = "1 move was a default" if count == 1 else f"{count:,} moves were defaults"
            mishaps.append(Mishap(f"{were}, because {cause.explanation}.", cause.remedy))
    return mishaps + [
        Mishap(one.report(squeezes[one]), one.remedy) for one in Squeeze if squeezes[one]
    ]
