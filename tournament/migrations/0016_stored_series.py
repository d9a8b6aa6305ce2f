"""Each row of repeating tables becomes a series. One that is still going gets room for more."""

from typing import Any

from django.db import migrations
from django.db.models import Q, Sum

MORE_TABLES = 4


def make_series(apps: Any, editor: Any) -> None:
    tables = apps.get_model("tournament", "Tournament").objects
    budgets = apps.get_model("tournament", "Budget").objects
    firsts = tables.filter(Q(repeats=True) | Q(sequel__isnull=False), follows=None, series=None)
    for table in list(firsts):
        ids, cap = [], 0
        while table:
            sequel = tables.filter(follows=table).first()
            if budget := budgets.filter(tournament=table).first():
                spent = budget.calls.aggregate(spent=Sum("cost", default=0))["spent"]
                cap += spent if table.ended_at else budget.cap
                if not sequel and table.repeats and table.phase == "open":
                    cap += MORE_TABLES * budget.cap
            ids.append(table.pk)
            table = sequel
        series = apps.get_model("tournament", "Series").objects.create(cap=cap)
        tables.filter(pk__in=ids).update(series=series)


class Migration(migrations.Migration):
    dependencies = [("tournament", "0015_series_and_caps")]

    operations = [migrations.RunPython(make_series, migrations.RunPython.noop)]
