from typing import Any

from django.core.management import call_command
from django.db import migrations, models


def make_cache_table(apps: Any, editor: Any) -> None:
    call_command("createcachetable", "rate_limits", verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("tournament", "0003_removed_is_a_state")]
    operations = [
        migrations.RemoveField(model_name="seat", name="removed"),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ("seated", "held"))),
                fields=("tournament", "coach"),
                name="one_seat_a_coach",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ("seated", "held"))),
                fields=("tournament", "name"),
                name="one_name_a_table",
            ),
        ),
        migrations.RunPython(make_cache_table, migrations.RunPython.noop),
    ]
