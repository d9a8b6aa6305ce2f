"""Saved agents, dossiers, offered red lines, post-mortems, sparring and practice tables."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournament", "0023_decisions_are_moves"),
    ]

    operations = [
        migrations.CreateModel(
            name="AgentVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("origin", models.CharField(max_length=120)),
                ("persona", models.CharField(blank=True, max_length=300)),
                ("playbooks", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="message",
            name="offered_lines",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="rehearsal",
            name="rivals",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="seat",
            name="earlier_record",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="emblem",
            field=models.CharField(blank=True, max_length=30),
        ),
        migrations.AddField(
            model_name="tournament",
            name="is_practice",
            field=models.BooleanField(default=False),
        ),
        # A stored table keeps the prompts that it was launched with.
        migrations.AddField(
            model_name="tournament",
            name="scouting",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament", name="scouting", field=models.BooleanField(default=True)
        ),
        migrations.AlterField(
            model_name="order",
            name="message",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="orders",
                to="tournament.message",
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="agent_version",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="seats",
                to="tournament.agentversion",
            ),
        ),
        migrations.CreateModel(
            name="SavedAgent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=24)),
                ("emblem", models.CharField(blank=True, max_length=30)),
                ("is_deleted", models.BooleanField(default=False)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agents",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="agentversion",
            name="agent",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="versions",
                to="tournament.savedagent",
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="saved_agent",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tournament.savedagent",
            ),
        ),
        migrations.CreateModel(
            name="Sparring",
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
                ("title", models.CharField(max_length=200)),
                ("asked_at", models.DateTimeField()),
                ("bout", models.JSONField()),
                ("played", models.PositiveIntegerField(default=0)),
                ("outcomes", models.JSONField(default=list)),
                (
                    "agent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sparrings",
                        to="tournament.savedagent",
                    ),
                ),
                (
                    "coach",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sparrings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sparrings",
                        to="tournament.seat",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PostMortem",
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
                ("text", models.TextField()),
                ("answer", models.TextField(blank=True)),
                (
                    "silence",
                    models.CharField(
                        blank=True,
                        choices=[
                            (
                                "failed",
                                "The model gave no usable answer to this. You can ask again.",
                            ),
                            ("budget", "No more can be spent on this seat's chat."),
                        ],
                        max_length=10,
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
                        name="postmortem_unfinished",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("done_at", None)),
                        fields=("seat",),
                        name="one_post_mortem_at_a_time",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="agentversion",
            constraint=models.UniqueConstraint(fields=("agent", "number"), name="one_of_a_version"),
        ),
        migrations.AddIndex(
            model_name="sparring",
            index=models.Index(
                condition=models.Q(("done_at", None)),
                fields=["send_at"],
                name="sparring_unfinished",
            ),
        ),
        migrations.AddConstraint(
            model_name="sparring",
            constraint=models.UniqueConstraint(
                condition=models.Q(("done_at", None)),
                fields=("coach",),
                name="one_sparring_at_a_time",
            ),
        ),
    ]
