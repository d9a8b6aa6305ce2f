import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournament", "0004_seat_constraints_and_rate_limits"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pulse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="modelcall",
            name="held_until",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="modelcall",
            name="slot",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="modelcall",
            name="token",
            field=models.UUIDField(null=True),
        ),
        migrations.AddConstraint(
            model_name="modelcall",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", "waiting")), fields=("slot",), name="one_call_a_slot"
            ),
        ),
    ]
