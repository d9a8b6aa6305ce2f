"""An append-only, double-entry ledger in whole cents, and real money on its way in and out.

A transfer is both entries in one row, a debit and a credit, so no cent can be made or lost. No
balance is stored: it is the sum of an account's transfers.
"""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from tournament.common.append_only import AppendOnly
from tournament.jobs.models import SeatJob
from tournament.tables.models import Currency, Seat, Tournament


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
    def reversed_key(self) -> str:
        """A reversal's key is its kind, and then the key of the transfer that it undoes."""
        return self.key.partition(":")[2]

    @property
    def title(self) -> str:
        """In real money a refund or a prize is only a debt, until a payout follows it."""
        is_a_debt = self.kind in (self.Kind.REFUND, self.Kind.PRIZE)
        due = " due" if is_a_debt and self.source.currency == Currency.REAL else ""
        return f"{self.get_kind_display()}{due}"


class Payment(models.Model):
    """The real money that is asked for one seat."""

    class Lapse(models.TextChoices):
        CANCELLED = "cancelled", "The table was cancelled while your seat was held."
        CLOSED = "closed", "Entries closed before your payment was confirmed."
        EXPIRED = "expired", "Your seat was not paid for in time."
        NO_CHECKOUT = "checkout", "The payment service wasn't answering, so your seat was freed."
        WRONG_AMOUNT = "amount", "Your payment was not the price of the seat."

    seat = models.OneToOneField(Seat, models.PROTECT, related_name="payment")
    # Names the payment at the processor. A row id could clash with another site's on that account.
    token = models.UUIDField(default=uuid4, unique=True)
    cents = models.PositiveBigIntegerField()
    # None if the seat is held until the start.
    hold_ends_at = models.DateTimeField(null=True)
    checkout = models.CharField(max_length=255, blank=True)
    checkout_url = models.TextField(blank=True)
    # The processor has said that the checkout can no longer be paid.
    expired = models.BooleanField(default=False)
    paid_at = models.DateTimeField(null=True)
    reference = models.CharField(max_length=255, blank=True)
    # How often the organizer has recorded it by mistake.
    reversals = models.PositiveIntegerField(default=0)
    # Why the hold on the seat ended, unless the coach or the organizer ended it.
    lapse = models.CharField(max_length=10, choices=Lapse, blank=True)

    def __str__(self) -> str:
        return f"Payment {self.pk}"


class Sponsorship(AppendOnly):
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="sponsorships")
    sponsor = models.CharField(max_length=80)
    cents = models.PositiveBigIntegerField()
    reference = models.CharField(max_length=255, blank=True)

    def __str__(self) -> str:
        return self.sponsor

    @property
    def is_reversed(self) -> bool:
        return hasattr(self, "reversal")


class SponsorshipReversal(AppendOnly):
    """The top-up was recorded by mistake."""

    sponsorship = models.OneToOneField(Sponsorship, models.PROTECT, related_name="reversal")

    def __str__(self) -> str:
        return f"Reversal {self.pk}"


class Payout(models.Model):
    """Real money that a table owes to a coach or a sponsor."""

    class Reason(models.TextChoices):
        REFUND = "refund"
        PRIZE = "prize"

    class State(models.TextChoices):
        OWED = "owed", "To be paid by the organizer"
        SENDING = "sending", "On its way"
        SENT = "sent", "Sent"
        FAILED = "failed", "Failed, so to be paid by the organizer"
        RECORDED = "recorded", "Paid by the organizer"

    FOR_THE_ORGANIZER = (State.OWED, State.FAILED)
    UNPAID = (*FOR_THE_ORGANIZER, State.SENDING)

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="payouts")
    seat = models.OneToOneField(Seat, models.PROTECT, null=True, related_name="payout")
    sponsorship = models.OneToOneField(Sponsorship, models.PROTECT, null=True)
    reason = models.CharField(max_length=10, choices=Reason)
    cents = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State)
    paid_at = models.DateTimeField(null=True)
    reference = models.CharField(max_length=255, blank=True)
    # How often the organizer has recorded it by mistake.
    reversals = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(seat=None, sponsorship__isnull=False)
                | Q(seat__isnull=False, sponsorship=None),
                name="payout_has_one_payee",
            )
        ]

    def __str__(self) -> str:
        return f"Payout {self.pk}"

    @property
    def payee_email(self) -> str:
        """The organizer learns it only while they owe the coach money."""
        coach = self.seat and self.seat.coach
        return coach.email if coach and self.state in self.FOR_THE_ORGANIZER else ""

    @property
    def payee(self) -> str:
        return str(self.seat.coach if self.seat else self.sponsorship)


class Reconciliation(SeatJob):
    """Dealing with the processor over one seat, until nothing about its payment is open."""

    task_name = "reconcile"

    class Meta(SeatJob.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["seat"], condition=Q(done_at=None), name="one_reconciliation_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Reconciliation {self.pk}"
