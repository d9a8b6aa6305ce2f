from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournament", "0008_night_plans"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="cuts",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="decision",
            name="squeeze",
            field=models.CharField(blank=True, max_length=10),
        ),
    ]
