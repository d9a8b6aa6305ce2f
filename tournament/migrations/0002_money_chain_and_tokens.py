import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournament", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="IdempotencyKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=255)),
                ("request", models.CharField(max_length=64)),
                ("reply", models.JSONField(null=True)),
                ("made_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("cents", models.PositiveBigIntegerField()),
                ("hold_ends_at", models.DateTimeField(null=True)),
                ("checkout", models.CharField(blank=True, max_length=255)),
                ("checkout_url", models.TextField(blank=True)),
                ("expired", models.BooleanField(default=False)),
                ("paid_at", models.DateTimeField(null=True)),
                ("reference", models.CharField(blank=True, max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name="Payout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[("refund", "Refund"), ("prize", "Prize")], max_length=10
                    ),
                ),
                ("cents", models.PositiveBigIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("owed", "To be paid by the organizer"),
                            ("sending", "On its way"),
                            ("sent", "Sent"),
                            ("failed", "Failed, so to be paid by the organizer"),
                            ("recorded", "Paid by the organizer"),
                        ],
                        max_length=10,
                    ),
                ),
                ("paid_at", models.DateTimeField(null=True)),
                ("reference", models.CharField(blank=True, max_length=255)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Reconciliation",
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
            name="Sponsorship",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sponsor", models.CharField(max_length=80)),
                ("cents", models.PositiveBigIntegerField()),
                ("reference", models.CharField(blank=True, max_length=255)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_used_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AlterModelOptions(
            name="frozenorders",
            options={"ordering": ["night"]},
        ),
        migrations.RemoveConstraint(
            model_name="account",
            name="one_wallet_a_coach",
        ),
        migrations.RemoveConstraint(
            model_name="account",
            name="one_pot_a_table",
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
            model_name="account",
            name="currency",
            field=models.CharField(
                choices=[("play", "play money"), ("real", "real money")],
                default="play",
                max_length=4,
            ),
        ),
        migrations.AddField(
            model_name="frozenorders",
            name="sealed",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="match",
            name="prompt",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="state",
            field=models.CharField(
                choices=[
                    ("seated", "Seated"),
                    ("held", "Held"),
                    ("lapsed", "Lapsed"),
                    ("withdrawn", "Withdrawn"),
                    ("removed", "Removed"),
                ],
                default="seated",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="commitment",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="tournament",
            name="currency",
            field=models.CharField(
                choices=[("play", "play money"), ("real", "real money")],
                default="play",
                max_length=4,
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="has_pot",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="head",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="tournament",
            name="how_to_pay",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="tournament",
            name="payment_method",
            field=models.CharField(default="play", max_length=20),
        ),
        migrations.AddField(
            model_name="tournament",
            name="service_fee_cents",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tournament",
            name="sponsored_cents",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="transfer",
            name="party",
            field=models.CharField(blank=True, max_length=80),
        ),
        migrations.AddField(
            model_name="transfer",
            name="reference",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="window",
            name="link",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="account",
            name="kind",
            field=models.CharField(
                choices=[
                    ("mint", "Mint"),
                    ("house", "House"),
                    ("wallet", "Wallet"),
                    ("pot", "Pot"),
                    ("takings", "Takings"),
                    ("till", "Till"),
                    ("sponsors", "Sponsors"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="mail",
            name="occasion",
            field=models.CharField(
                choices=[
                    ("dawn", "Dawn"),
                    ("dusk", "Dusk"),
                    ("removed", "Removed"),
                    ("seated", "Seated"),
                    ("owed", "Owed"),
                    ("unrefunded", "Unrefunded"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="transfer",
            name="kind",
            field=models.CharField(
                choices=[
                    ("grant", "Play money"),
                    ("fee", "Entry fee"),
                    ("service", "Service fee"),
                    ("top_up", "Sponsor's top-up"),
                    ("refund", "Refund"),
                    ("prize", "Prize"),
                    ("payment", "Paid in"),
                    ("payout", "Paid out"),
                    ("returned", "Failed refund, owed again"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                fields=("owner", "currency"), name="one_wallet_a_currency"
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                fields=("tournament", "kind"), name="one_of_a_kind_a_table"
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("currency", "play"),
                    models.Q(("owner", None), ("tournament", None), _negated=True),
                    _connector="OR",
                ),
                name="no_real_money_is_minted",
            ),
        ),
        migrations.AddField(
            model_name="idempotencykey",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="seat",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="payment",
                to="tournament.seat",
            ),
        ),
        migrations.AddField(
            model_name="payout",
            name="seat",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="payout",
                to="tournament.seat",
            ),
        ),
        migrations.AddField(
            model_name="payout",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="payouts",
                to="tournament.tournament",
            ),
        ),
        migrations.AddField(
            model_name="reconciliation",
            name="seat",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="%(class)ss",
                to="tournament.seat",
            ),
        ),
        migrations.AddField(
            model_name="sponsorship",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sponsorships",
                to="tournament.tournament",
            ),
        ),
        migrations.AddField(
            model_name="payout",
            name="sponsorship",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="tournament.sponsorship"
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tokens",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="idempotencykey",
            constraint=models.UniqueConstraint(fields=("owner", "key"), name="one_use_a_key"),
        ),
        migrations.AddIndex(
            model_name="reconciliation",
            index=models.Index(
                condition=models.Q(("done_at", None)),
                fields=["send_at"],
                name="reconciliation_unfinished",
            ),
        ),
        migrations.AddConstraint(
            model_name="reconciliation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("done_at", None)),
                fields=("seat",),
                name="one_reconciliation_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="payout",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("seat", None), ("sponsorship__isnull", False)),
                    models.Q(("seat__isnull", False), ("sponsorship", None)),
                    _connector="OR",
                ),
                name="payout_has_one_payee",
            ),
        ),
    ]
