"""A series may wait for room under its cap."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournament", "0016_stored_series"),
    ]

    operations = [
        migrations.AddField(
            model_name="series",
            name="is_waiting",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="series",
            name="starts_at",
            field=models.DateTimeField(null=True),
        ),
    ]
