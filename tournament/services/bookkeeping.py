"""What an organizer writes into the books: money that changed hands elsewhere."""

from typing import Final

from django.shortcuts import get_object_or_404

from arena.text import quoted
from tournament.errors import Refusal
from tournament.models import Payment, Payout, Sponsorship, User
from tournament.money import dollars
from tournament.payments.methods import Cash
from tournament.services import ledger, paying
from tournament.services.organizing import acting, log

LONGEST_REFERENCE: Final = 100
LONGEST_SPONSOR: Final = 80
MOST_SPONSORED: Final = 1_000_000_00
MOST_TOP_UPS: Final = 100


def record_payment(organizer: User, table_id: int, payment_id: int, *, reference: str) -> None:
    """The coach has paid the organizer. If their seat has gone, it is owed back."""
    _check_reference(reference)
    with acting(organizer, table_id) as table:
        payment = get_object_or_404(Payment, pk=payment_id, seat__tournament=table)
        if table.payment_method != Cash.name:
            raise Refusal("At this table, only the payment service can say that a seat is paid.")
        if payment.paid_at:
            _require_same(payment.reference, reference)
            return
        whose = "their own" if payment.seat.coach_id == organizer.pk else "a coach's"
        log(table, f"Recorded {whose} payment of {dollars(payment.cents)}.")
        paying.receive(table, payment, payment.cents, reference)


def record_payout(organizer: User, table_id: int, payout_id: int, *, reference: str) -> None:
    _check_reference(reference)
    with acting(organizer, table_id) as table:
        payout = get_object_or_404(table.payouts, pk=payout_id)
        if payout.state == Payout.State.RECORDED:
            _require_same(payout.reference, reference)
            return
        if payout.state not in Payout.FOR_THE_ORGANIZER:
            raise Refusal("The payment service is refunding this one. Don't pay it twice.")
        paying.mark_paid(table, payout, Payout.State.RECORDED, reference)
        log(table, f"Recorded paying out a {payout.reason} of {dollars(payout.cents)}.")


def add_to_pot(
    organizer: User, table_id: int, *, sponsor: str, cents: int, reference: str = ""
) -> None:
    if not 0 < len(sponsor) <= LONGEST_SPONSOR:
        raise Refusal(f"Name the sponsor, in up to {LONGEST_SPONSOR} characters.", field="sponsor")
    with acting(organizer, table_id) as table:
        if table.is_over or not table.has_pot:
            raise Refusal("This table has no pot to add to.")
        if table.is_real_money or reference:
            _check_reference(reference)
        if not 0 < cents <= MOST_SPONSORED - table.sponsored_cents:
            most = dollars(MOST_SPONSORED)
            raise Refusal(f"Top-ups are from a cent to {most} in all.", field="cents")
        if table.sponsorships.count() >= MOST_TOP_UPS:
            raise Refusal(f"A pot takes at most {MOST_TOP_UPS} top-ups.")
        gift = {"sponsor": sponsor, "cents": cents, "reference": reference}
        if table.sponsorships.filter(**gift).exists():
            raise Refusal(
                "That top-up is in the pot already. For a second, give another reference.",
                field="reference",
            )
        ledger.add_to_pot(table, Sponsorship.objects.create(tournament=table, **gift))
        table.sponsored_cents += cents
        table.save()
        log(table, f"Added {dollars(cents)} to the pot, from {quoted(sponsor)}.")


def _check_reference(reference: str) -> None:
    if not 0 < len(reference) <= LONGEST_REFERENCE:
        raise Refusal(
            f"Give a reference, such as the bank's, of up to {LONGEST_REFERENCE} characters.",
            field="reference",
        )


def _require_same(recorded: str, reference: str) -> None:
    if recorded != reference:
        raise Refusal(f"That is recorded already, as {quoted(recorded)}.", field="reference")
