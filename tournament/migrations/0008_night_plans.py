import re
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

# The page listed about this many characters of what a coach had said that became no order.
LISTED = 800
LONGEST_PLAN = 600
MOST_PLAN_LINES = 12
QUESTION_MARK = re.compile("[?\u037e\u055e\u061f\u1367\uff1f]")


def turn_leftovers_into_plans(apps: Any, editor: Any) -> None:
    """What a page listed for the coming night stays on it: as the plan, or set aside below it."""
    seats = apps.get_model("tournament", "Seat").objects.filter(
        tournament__phase__in=("open", "day"), coach__isnull=False, out=False
    )
    for seat in seats.select_related("tournament").defer("memory"):
        night = max(seat.tournament.night, 1)
        today = seat.messages.filter(day=night).exclude(leftover="").order_by("-id")
        sources: dict[str, int] = {}
        set_aside: list[str] = []
        for message_id, text in today.values_list("pk", "leftover")[:20]:
            if len("".join([*sources, *set_aside])) >= LISTED:
                break
            fits = len("\n".join([*sources, text])) <= LONGEST_PLAN
            if fits and len(sources) < MOST_PLAN_LINES and not QUESTION_MARK.search(text):
                sources[text] = message_id
            else:
                set_aside.insert(0, text)
        if sources or set_aside:
            plan = "\n".join(reversed(sources))
            seat.plans.create(night=night, text=plan, sources=sources, set_aside=set_aside)


class Migration(migrations.Migration):
    dependencies = [
        ("tournament", "0007_rate_finished_tables"),
    ]

    operations = [
        migrations.CreateModel(
            name="NightPlan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("night", models.PositiveSmallIntegerField()),
                ("text", models.TextField(blank=True)),
                ("set_aside", models.JSONField(default=list)),
                ("sources", models.JSONField(default=dict)),
                ("edited_after", models.PositiveBigIntegerField(default=0)),
                ("removed_orders", models.JSONField(default=list)),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="plans",
                        to="tournament.seat",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("seat", "night"), name="one_plan_a_night")
                ],
            },
        ),
        migrations.CreateModel(
            name="Planning",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("send_at", models.DateTimeField()),
                ("sends", models.PositiveIntegerField(default=0)),
                ("held_until", models.DateTimeField()),
                ("token", models.UUIDField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("failing_since", models.DateTimeField(null=True)),
                ("done_at", models.DateTimeField(null=True)),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tournament.message",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="%(class)ss",
                        to="tournament.seat",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("done_at", None)),
                        fields=["send_at"],
                        name="planning_unfinished",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("done_at", None)),
                        fields=("seat",),
                        name="one_planning_at_a_time",
                    )
                ],
            },
        ),
        migrations.RunPython(turn_leftovers_into_plans, migrations.RunPython.noop),
        migrations.RemoveField(model_name="message", name="leftover"),
    ]
