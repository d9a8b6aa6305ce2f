from typing import Any

from django.core.management import call_command
from django.db import migrations


def make_cache_table(apps: Any, editor: Any) -> None:
    call_command("createcachetable", "rate_limits", verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("tournament", "0003_removed_is_a_state")]
    operations = [
        migrations.RemoveField(model_name="seat", name="removed"),
        migrations.RunPython(make_cache_table, migrations.RunPython.noop),
    ]
