"""Showing an entrant's name and persona to the table's model, in case its filter rejects them."""

from collections.abc import Sequence
from typing import Final

from django.db import connection

from agents.llm import screening
from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.meter import Tally
from tournament.accounts.models import User
from tournament.spending.meter import note_test_calls, provider_of
from tournament.spending.quotes import SCREENINGS_A_COACH, most_screenings
from tournament.tables.models import Tournament

# The timeout of each call. A coach is waiting, and a filter answers at once.
SECONDS: Final = 2


def rejected_on_entering(table: Tournament, coach: User, texts: Sequence[str]) -> list[str]:
    # Answered calls are paid for, so nobody may spend the cap by entering again and again.
    paid = table.budget.calls.filter(entrant__isnull=False, cost__gt=0)
    has_had_theirs = paid.filter(entrant=coach).count() >= SCREENINGS_A_COACH
    if has_had_theirs or paid.count() >= most_screenings(table):
        return []
    if not connection.in_atomic_block:
        # Give the database connection back before the slow model call.
        connection.close()
    tally, tariff = Tally(), table.budget.tariff
    try:
        provider = provider_of(tariff).model_copy(update={"timeout": SECONDS})
        # It must not queue behind the nights of other tables.
        model = Model(provider, tally, meter_has_slots=True)
        return list(screening.failing(model, texts))
    except Outage:
        return []
    finally:
        note_test_calls(tariff, tally.readings, entrant=coach)
