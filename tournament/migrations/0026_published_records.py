"""A table can be a record that was played elsewhere."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournament", "0025_clubs_cups_and_seasons")]

    operations = [
        migrations.AddField("tournament", "is_published", models.BooleanField(default=False)),
        migrations.AddField("match", "record", models.TextField(blank=True)),
    ]
