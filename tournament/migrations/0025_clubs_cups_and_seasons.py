"""Clubs, cups, seasons, waiting lists and split prizes. A stored table keeps its one winner."""

from functools import partial

import django.core.serializers.json
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournament", "0024_saved_agents_and_sparring"),
    ]

    operations = [
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Ban",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=200)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Club",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("description", models.CharField(blank=True, max_length=2000)),
                ("invitation", models.CharField(max_length=40)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="CupStep",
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Draw",
            fields=[
                (
                    "cup",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="tournament.tournament",
                    ),
                ),
                ("heats", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Fixture",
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
                ("number", models.PositiveSmallIntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Hook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("discord", "Discord"),
                            ("slack", "Slack"),
                            ("signed", "A signed webhook"),
                        ],
                        max_length=10,
                    ),
                ),
                ("url", models.CharField(max_length=500)),
                ("secret", models.CharField(blank=True, max_length=60)),
                ("trouble", models.CharField(blank=True, max_length=100)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "owner"),
                            ("organizer", "organizer"),
                            ("member", "member"),
                        ],
                        default="member",
                        max_length=10,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Post",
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
                    "occasion",
                    models.CharField(
                        choices=[
                            ("opened", "Opened"),
                            ("drawn", "Drawn"),
                            ("dawn", "Dawn"),
                            ("won", "Won"),
                        ],
                        max_length=10,
                    ),
                ),
                ("night", models.PositiveSmallIntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "budget",
                    models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder),
                ),
                ("first_start", models.DateTimeField()),
                ("time_zone", models.CharField(max_length=64)),
                ("every_days", models.PositiveSmallIntegerField()),
                ("rounds", models.PositiveSmallIntegerField()),
                ("points", models.JSONField()),
                ("best", models.PositiveSmallIntegerField(null=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="seat",
            name="one_seat_a_coach",
        ),
        migrations.RemoveConstraint(
            model_name="seat",
            name="one_name_a_table",
        ),
        migrations.AddField(
            model_name="budget",
            name="cap_a_seat",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="seat",
            name="disqualified",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="seat", name="last_saved", field=models.JSONField(default=dict)
        ),
        migrations.AddField(
            model_name="seat",
            name="entry",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="heat_seats",
                to="tournament.seat",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="advance",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="cup",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="heats",
                to="tournament.tournament",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="description",
            field=models.CharField(blank=True, max_length=2000),
        ),
        migrations.AddField(
            model_name="tournament",
            name="empty_seats",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tournament",
            name="fewest_seats",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="heat_number",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="heat_seats",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="pay_within",
            field=models.DurationField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="prizes",
            field=models.JSONField(default=partial(list, [100])),
        ),
        migrations.AlterField(
            model_name="act",
            name="text",
            field=models.TextField(),
        ),
        migrations.AlterField(
            model_name="mail",
            name="occasion",
            field=models.CharField(
                choices=[
                    ("dawn", "Dawn"),
                    ("dusk", "Dusk"),
                    ("started", "Started"),
                    ("result", "Result"),
                    ("news", "News"),
                    ("promoted", "Promoted"),
                    ("missed", "Missed"),
                    ("barred", "Barred"),
                    ("removed", "Removed"),
                    ("cancelled", "Cancelled"),
                    ("seated", "Seated"),
                    ("lapsed", "Lapsed"),
                    ("reversed", "Reversed"),
                    ("owed", "Owed"),
                    ("unrefunded", "Unrefunded"),
                    ("paused", "Paused"),
                    ("debts", "Debts"),
                    ("series_end", "Series End"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="seat",
            name="state",
            field=models.CharField(
                choices=[
                    ("seated", "Seated"),
                    ("held", "Held"),
                    ("waiting", "Waiting"),
                    ("missed", "Missed"),
                    ("lapsed", "Lapsed"),
                    ("withdrawn", "Withdrawn"),
                    ("removed", "Removed"),
                ],
                default="seated",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="phase",
            field=models.CharField(
                choices=[
                    ("open", "Taking entries"),
                    ("day", "Day"),
                    ("night", "Night"),
                    ("heats", "In its heats"),
                    ("finished", "Finished"),
                    ("cancelled", "Cancelled"),
                ],
                default="open",
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ("seated", "held", "waiting"))),
                fields=("tournament", "coach"),
                name="one_seat_a_coach",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ("seated", "held", "waiting"))),
                fields=("tournament", "name"),
                name="one_name_a_table",
            ),
        ),
        migrations.AddField(
            model_name="announcement",
            name="author",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="announcement",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tournament.announcement",
            ),
        ),
        migrations.AddField(
            model_name="ban",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="ban",
            name="club",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="bans",
                to="tournament.club",
            ),
        ),
        migrations.AddField(
            model_name="announcement",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="announcements",
                to="tournament.club",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="club",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tables",
                to="tournament.club",
            ),
        ),
        migrations.AddConstraint(
            model_name="tournament",
            constraint=models.UniqueConstraint(
                fields=("cup", "heat_number"), name="a_heat_is_played_once"
            ),
        ),
        migrations.AddField(
            model_name="cupstep",
            name="cup",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="steps",
                to="tournament.tournament",
            ),
        ),
        migrations.AddField(
            model_name="fixture",
            name="tournament",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="fixture",
                to="tournament.tournament",
            ),
        ),
        migrations.AddField(
            model_name="hook",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="hooks",
                to="tournament.club",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="club",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="members",
                to="tournament.club",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="hook",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="posts",
                to="tournament.hook",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tournament.tournament",
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="seasons",
                to="tournament.club",
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="pattern",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tournament.tournament",
            ),
        ),
        migrations.AddField(
            model_name="fixture",
            name="season",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="fixtures",
                to="tournament.season",
            ),
        ),
        migrations.AddConstraint(
            model_name="ban",
            constraint=models.UniqueConstraint(fields=("club", "user"), name="banned_once"),
        ),
        migrations.AddIndex(
            model_name="cupstep",
            index=models.Index(
                condition=models.Q(("done_at", None)), fields=["send_at"], name="cupstep_unfinished"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("club", "user"), name="a_member_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("role", "owner")), fields=("club",), name="one_owner"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("done_at", None)), fields=["send_at"], name="post_unfinished"
            ),
        ),
        migrations.AddIndex(
            model_name="fixture",
            index=models.Index(
                condition=models.Q(("done_at", None)), fields=["send_at"], name="fixture_unfinished"
            ),
        ),
        migrations.AddConstraint(
            model_name="fixture",
            constraint=models.UniqueConstraint(fields=("season", "number"), name="a_round_once"),
        ),
    ]
