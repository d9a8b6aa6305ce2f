"""An append-only, double-entry ledger in whole cents.

A transfer is both entries in one row, a debit and a credit, so no cent can be made or lost. No
balance is stored: it is the sum of an account's transfers.
"""

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from tournament.models.append_only import AppendOnly
from tournament.models.tournaments import Currency, Tournament


class Account(models.Model):
    class Kind(models.TextChoices):
        # Where play money comes from, and so always overdrawn.
        MINT = "mint"
        # Pays its agents' fees and the top-ups in play money, and keeps their prizes.
        HOUSE = "house"
        # In real money, what the coach is owed, less what they owe. That can't buy a seat.
        WALLET = "wallet"
        POT = "pot"
        # A table's service fees and, if it has no pot, its entry fees.
        TAKINGS = "takings"
        # Where a table's real money comes in and goes out: overdrawn by what its collector holds.
        TILL = "till"
        # What a table owes its sponsors in real money.
        SPONSORS = "sponsors"

    kind = models.CharField(max_length=10, choices=Kind)
    currency = models.CharField(max_length=4, choices=Currency, default=Currency.PLAY)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "currency"], name="one_wallet_a_currency"),
            models.UniqueConstraint(fields=["tournament", "kind"], name="one_of_a_kind_a_table"),
            models.UniqueConstraint(
                fields=["kind"], condition=Q(owner=None, tournament=None), name="one_mint_one_house"
            ),
            models.CheckConstraint(
                condition=Q(currency=Currency.PLAY) | ~Q(owner=None, tournament=None),
                name="no_real_money_is_minted",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class Transfer(AppendOnly):
    class Kind(models.TextChoices):
        GRANT = "grant", "Play money"
        FEE = "fee", "Entry fee"
        SERVICE = "service", "Service fee"
        TOP_UP = "top_up", "Sponsor's top-up"
        REFUND = "refund", "Refund"
        PRIZE = "prize", "Prize"
        PAYMENT = "payment", "Paid in"
        PAYOUT = "payout", "Paid out"
        RETURNED = "returned", "Failed refund, owed again"
        # Each of these undoes one transfer that followed from a mistaken record.
        UNDO_IN = "undo_in", "Payment reversed"
        UNDO_FEE = "undo_fee", "Fee reversed"
        UNDO_TOP_UP = "undo_gift", "Top-up reversed"
        UNDO_OUT = "undo_out", "Payout reversed"

    REVERSALS = {
        Kind.PAYMENT: Kind.UNDO_IN,
        Kind.FEE: Kind.UNDO_FEE,
        Kind.SERVICE: Kind.UNDO_FEE,
        Kind.TOP_UP: Kind.UNDO_TOP_UP,
        Kind.PAYOUT: Kind.UNDO_OUT,
    }

    # Names the occasion, such as "prize:seat:7", so that nothing can be paid twice.
    key = models.CharField(max_length=80, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    source = models.ForeignKey(Account, models.PROTECT, related_name="debits")
    target = models.ForeignKey(Account, models.PROTECT, related_name="credits")
    cents = models.PositiveBigIntegerField()
    made_at = models.DateTimeField(auto_now_add=True)
    # The sponsor, who has no account of their own.
    party = models.CharField(max_length=80, blank=True)
    # Of real money that came in or went out: the bank's, the processor's or the organizer's.
    reference = models.CharField(max_length=255, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(cents__gt=0), name="transfer_moves_something"),
            models.CheckConstraint(condition=~Q(source=F("target")), name="transfer_has_two_sides"),
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def title(self) -> str:
        """In real money a refund or a prize is only a debt, until a payout follows it."""
        is_a_debt = self.kind in (self.Kind.REFUND, self.Kind.PRIZE)
        due = " due" if is_a_debt and self.source.currency == Currency.REAL else ""
        return f"{self.get_kind_display()}{due}"
