import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournament", "0026_published_records"),
    ]

    operations = [
        migrations.RenameField(
            model_name="ladder",
            old_name="game_name",
            new_name="name",
        ),
        migrations.AddField(
            model_name="seat",
            name="is_program",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="token",
            name="seat",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="token",
                to="tournament.seat",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="allows_programs",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="move_time",
            field=models.DurationField(null=True),
        ),
        migrations.AddField(
            model_name="window",
            name="due_at",
            field=models.DateTimeField(null=True),
        ),
    ]
