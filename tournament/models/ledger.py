"""An append-only, double-entry ledger in whole cents.

A transfer is both entries in one row, a debit and a credit, so the books can't fail to balance.
No balance is stored: it is the sum of an account's transfers.
"""

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from tournament.models.append_only import AppendOnly
from tournament.models.tournaments import Tournament


class Account(models.Model):
    class Kind(models.TextChoices):
        # Where play money comes from, and so always overdrawn.
        MINT = "mint"
        HOUSE = "house"
        WALLET = "wallet"
        POT = "pot"

    kind = models.CharField(max_length=10, choices=Kind)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner"], name="one_wallet_a_coach"),
            models.UniqueConstraint(fields=["tournament"], name="one_pot_a_table"),
            models.UniqueConstraint(
                fields=["kind"], condition=Q(owner=None, tournament=None), name="one_mint_one_house"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class Transfer(AppendOnly):
    class Kind(models.TextChoices):
        GRANT = "grant", "Play money"
        FEE = "fee", "Entry fee"
        REFUND = "refund", "Refund"
        PRIZE = "prize", "Prize"

    # Names the occasion, such as "prize:seat:7", so that nothing can be paid twice.
    key = models.CharField(max_length=80, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    source = models.ForeignKey(Account, models.PROTECT, related_name="debits")
    target = models.ForeignKey(Account, models.PROTECT, related_name="credits")
    cents = models.PositiveBigIntegerField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(cents__gt=0), name="transfer_moves_something"),
            models.CheckConstraint(condition=~Q(source=F("target")), name="transfer_has_two_sides"),
        ]

    def __str__(self) -> str:
        return self.key
