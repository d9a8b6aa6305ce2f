"""A price and a share for each of a table's models, and slots for each provider."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

MOVED = ("input_price", "cached_input_price", "output_price", "night_share")


def make_tariffs(apps: Any, editor: Any) -> None:
    tariffs = apps.get_model("tournament", "Tariff").objects
    budgets = apps.get_model("tournament", "Budget").objects
    rows = budgets.values(*MOVED, budget_id=models.F("pk"), model=models.F("tournament__model"))
    tariffs.bulk_create(
        # These tables were quoted with no surcharge for writing to a cache.
        (tariffs.model(**row, cache_write_price=row["input_price"]) for row in rows),
        batch_size=500,
    )
    own = tariffs.filter(budget=models.OuterRef("budget")).values("model")
    apps.get_model("tournament", "ModelCall").objects.update(model=models.Subquery(own))
    # PostgreSQL won't alter a table that has checks still to make.
    editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("tournament", "0010_asking_again")]

    operations = [
        migrations.CreateModel(
            name="Tariff",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "budget",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tariffs",
                        to="tournament.budget",
                    ),
                ),
                ("model", models.CharField(max_length=200)),
                ("provider", models.CharField(blank=True, max_length=200)),
                ("was_in_file", models.BooleanField(default=False)),
                ("input_price", models.DecimalField(decimal_places=6, max_digits=11)),
                ("cached_input_price", models.DecimalField(decimal_places=6, max_digits=11)),
                ("cache_write_price", models.DecimalField(decimal_places=8, max_digits=13)),
                ("output_price", models.DecimalField(decimal_places=6, max_digits=11)),
                ("night_share", models.PositiveBigIntegerField()),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.AddConstraint(
            "tariff", models.UniqueConstraint(fields=("budget", "model"), name="one_tariff_a_model")
        ),
        migrations.AddField(
            "modelcall",
            "model",
            models.CharField(default="", max_length=200),
            preserve_default=False,
        ),
        migrations.AddField("modelcall", "provider", models.CharField(blank=True, max_length=200)),
        migrations.AddField("modelcall", "written_tokens", models.PositiveIntegerField(default=0)),
        migrations.RemoveConstraint("modelcall", "one_call_a_slot"),
        migrations.AddConstraint(
            "modelcall",
            models.UniqueConstraint(
                condition=models.Q(outcome="waiting"),
                fields=("provider", "slot"),
                name="one_call_a_slot",
            ),
        ),
        migrations.AddField("seat", "house_model", models.CharField(blank=True, max_length=200)),
        migrations.AddField("tournament", "house_models", models.JSONField(default=list)),
        migrations.AlterField(
            "tournament",
            "house",
            models.CharField(
                choices=[
                    ("bots", "House bots"),
                    ("model", "House agents on a model"),
                    ("none", "Nobody: cancel and refund if a seat is empty"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField("tournament", "pause_reason", models.TextField(blank=True)),
        migrations.AlterField("tournament", "pause_remedy", models.TextField(blank=True)),
        migrations.RunPython(make_tariffs, migrations.RunPython.noop),
        *(migrations.RemoveField("budget", name) for name in MOVED),
    ]
