"""A table's cap: what it covers, what would finish a match that has reached it, and raising it.

Amounts are in microdollars.
"""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from math import ceil
from typing import Final

from django.conf import settings
from django.db.models import BigIntegerField, F, Q, QuerySet, Sum, Value

from agents.llm.prices import CENT
from agents.llm.providers import UnknownModel
from agents.llm.troubles import Trouble
from nightpact.formats.dollars import fine_dollars
from tournament.spending.costs import committed_in, cost_of
from tournament.spending.models import Budget, ModelCall, Purpose
from tournament.spending.quotes import PricedModel, finishing_share, most_moves, spare_shares
from tournament.tables.locking import LockedTable
from tournament.tables.models import Seat, Series, Tournament

# `stop_calls` adds the amounts to these two remedies.
SHARE_SPENT: Final = Trouble(
    "An agent has used up its share of the spending cap for nights, so the organizer must raise"
    " the cap.",
    "Raise the cap",
)
CAP_REACHED: Final = Trouble(
    "Calls that failed or never came back have used up the spending cap, which the organizer must"
    " raise.",
    "Raise the cap",
)


def covers_one_more_leaver(table: LockedTable, newcomer: Seat) -> bool:
    """Whether the cap holds if this coach and every other who can chat spend a share and leave."""
    if (budget := Budget.objects.filter(tournament=table).first()) is None:
        return True
    spenders = table.seats.filter(waits_for_start=False).values_list("coach", flat=True)
    coaches = {*spenders, newcomer.coach_id}
    lost = cost_of(budget.calls.filter(seat__isnull=False).exclude(seat__coach__in=coaches))
    share = budget.chat_share + budget.rehearsal_share
    return lost + len(coaches) * share <= spare_shares(table) * share


def room_after_the_end(table: Tournament) -> int | None:
    """What an ended table of a series may yet spend, as its own cap has gone back to the series.

    It locks the series, so call it before the budget is locked. None for any other table.
    """
    if table.series_id is None:
        return None
    series = Series.objects.select_for_update(no_key=True).get(pk=table.series_id)
    if series.tables.filter(pk=table.pk, ended_at=None).exists():
        return None
    return series.cap - committed_in(series)


def stop_calls(table: LockedTable, trouble: Trouble) -> Trouble:
    """No call is made until the cap is raised. Gives the trouble, with the cap that is needed."""
    budget = Budget.objects.get(tournament=table)
    if budget.needed_cap is None:
        budget.needed_cap = _cap_to_finish(table, budget)
        budget.save(update_fields=["needed_cap"])
    now, needed = fine_dollars(budget.cap), fine_dollars(budget.needed_cap)
    return trouble._replace(
        remedy=f"{trouble.remedy} from {now} to {needed}. That is enough to finish the match."
    )


def raise_to(table: LockedTable, budget: Budget, cap: int) -> None:
    """Every share grows alike, as far as what was spent outside the shares leaves room."""
    growth = Fraction(cap, budget.cap)
    if shares := _all_shares(table, budget):
        growth = max(min(growth, Fraction(cap - _outside_shares(budget), shares)), Fraction(1))
    # A bare number would be sent to PostgreSQL in 32 bits, which hold only $2,147.
    rise = Value(cap - budget.cap, BigIntegerField())
    Budget.objects.filter(tournament=table.cup_id or 0).update(cap=F("cap") + rise)
    if table.series_id:
        Series.objects.filter(pk=table.series_id).update(cap=F("cap") + rise)
    for tariff in budget.tariffs.all():
        tariff.night_share = int(tariff.night_share * growth)
        tariff.save()
    budget.chat_share = int(budget.chat_share * growth)
    budget.rehearsal_share = int(budget.rehearsal_share * growth)
    budget.cap, budget.needed_cap = cap, None
    budget.save()


def _cap_to_finish(table: LockedTable, budget: Budget) -> int:
    """Assumes that every seat has spent its whole share, so that it reveals no seat's spending."""
    moves_left = most_moves(table) - table.windows.exclude(closed_at=None).count()
    growth = Fraction(1)
    for tariff in budget.tariffs.filter(night_share__gt=0):
        # Only a provider that bills for more than it was asked for can pass a share.
        moves = _in_shares(budget).filter(purpose=Purpose.NIGHT, model=tariff.model)
        by_seat = moves.values_list("seat").annotate(Sum("cost"))
        used = max([tariff.night_share, *(cost for _, cost in by_seat)])
        # A model that has left the settings pauses the table for a reason of its own.
        with suppress(UnknownModel):
            model = PricedModel(settings.PROVIDERS.find(tariff.model), tariff.price)
            share = finishing_share(table, model, used, moves_left)
            growth = max(growth, Fraction(share, tariff.night_share))
    needed = max(budget.cap * growth, _outside_shares(budget) + _all_shares(table, budget) * growth)
    # Rounded up to two figures, which leaves room for probes and hides the size of a lost call.
    cents = ceil(needed / CENT) + 1
    step: int = 10 ** max(len(str(cents)) - 2, 0)
    return -(-cents // step) * step * CENT


def _all_shares(table: LockedTable, budget: Budget) -> int:
    seats = list(table.seats.all())
    on_model = Counter(seat.model for seat in seats)
    nights = sum(on_model[tariff.model] * tariff.night_share for tariff in budget.tariffs.all())
    coaches = sum(seat.coach_id is not None for seat in seats)
    return nights + coaches * (budget.chat_share + budget.rehearsal_share)


def _in_shares(budget: Budget) -> QuerySet[ModelCall]:
    moves = Q(purpose=Purpose.NIGHT, outcome=ModelCall.Outcome.ANSWERED)
    coaching = Q(purpose__in=(Purpose.CHAT, Purpose.REHEARSAL))
    return budget.calls.filter(moves | coaching, seat__state=Seat.State.SEATED)


def _outside_shares(budget: Budget) -> int:
    """What was spent on test calls, on moves that failed, and by entrants who left."""
    return cost_of(budget.calls.all()) - cost_of(_in_shares(budget))
