"""A table's budget as plain data, so that later tables can be given one like it."""

from typing import Any

from django.forms import model_to_dict

from tournament.spending.models import Budget
from tournament.tables.locking import LockedTable
from tournament.tables.models import Tournament


def budget_as_data(table: Tournament) -> dict[str, Any]:
    """Empty for a table of bots."""
    if (budget := Budget.objects.filter(tournament=table).first()) is None:
        return {}
    tariffs = [model_to_dict(tariff, exclude=["id", "budget"]) for tariff in budget.tariffs.all()]
    return model_to_dict(budget, exclude=["tournament", "needed_cap"]) | {"tariffs": tariffs}


def open_budget(table: LockedTable, data: dict[str, Any], **different: int) -> None:
    if data:
        figures = {name: value for name, value in data.items() if name != "tariffs"}
        budget = Budget.objects.create(tournament=table, **figures | different)
        for tariff in data["tariffs"]:
            budget.tariffs.create(**tariff)
