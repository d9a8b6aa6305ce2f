"""Apart from its neighbours: PostgreSQL won't change rows and columns in one transaction."""

from typing import Any

from django.db import migrations


def mark_removed(apps: Any, editor: Any) -> None:
    apps.get_model("tournament", "Seat")._base_manager.filter(removed=True).update(state="removed")


class Migration(migrations.Migration):
    dependencies = [("tournament", "0002_money_chain_and_tokens")]
    operations = [migrations.RunPython(mark_removed, migrations.RunPython.noop)]
