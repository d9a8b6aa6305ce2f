"""What an organizer writes into the books: money that changed hands elsewhere."""

from typing import Final

from django.shortcuts import get_object_or_404

from arena.text import quoted
from nightpact.formats.dollars import dollars
from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.entries import checkout
from tournament.jobs import leases, queue
from tournament.lifecycle import admission
from tournament.money import ledger, payouts
from tournament.money.models import Payment, Payout, Sponsorship, SponsorshipReversal
from tournament.notices.models import Mail
from tournament.organizing.controls import as_organizer, where_it_stands
from tournament.organizing.versions import has_changed
from tournament.payments.methods import Cash
from tournament.tables.locking import log_act
from tournament.tables.models import Phase, Seat, Tournament
from tournament.tables.organizers import has_a_stake, organizers_of

LONGEST_REFERENCE: Final = 100
LONGEST_SPONSOR: Final = 80
MOST_SPONSORED: Final = 1_000_000_00
MOST_TOP_UPS: Final = 100
REFUNDED: Final = "You have recorded refunding it. Reverse that record first."


def record_payment(
    organizer: User, table_id: int, payment_id: int, *, reference: str, version: str = ""
) -> None:
    """The coach has paid the organizer. If their seat has gone, it is owed back."""
    _check_reference(reference)
    with as_organizer(organizer, table_id) as table:
        payment = get_object_or_404(Payment, pk=payment_id, seat__tournament=table)
        if table.payment_method != Cash.name:
            raise Refusal("At this table, only the payment service can say that a seat is paid.")
        if payment.paid_at:
            _require_same(payment.reference, reference)
            return
        _require_unchanged(payment, version)
        log_act(table, f"Recorded {_described(organizer, table, payment)}.")
        checkout.receive(table, payment, payment.cents, reference)


def reverse_payment(organizer: User, table_id: int, payment_id: int, *, version: str = "") -> None:
    """The coach had not paid. Before the start their seat is held again; after it, they owe."""
    with as_organizer(organizer, table_id) as table:
        payment = get_object_or_404(Payment, pk=payment_id, seat__tournament=table)
        _require_unchanged(payment, version)
        if why := why_payment_stands(table, payment):
            raise Refusal(why)
        seat = payment.seat
        if seat.state == Seat.State.SEATED and table.phase == Phase.OPEN:
            ledger.reverse_fees(payment)
            admission.hold(table, seat, payment)
            leases.drop_coaching(seat=seat)
        ledger.reverse_payment(payment)
        table.payouts.filter(seat=seat, reason=Payout.Reason.REFUND).delete()
        payment.paid_at, payment.reference = None, ""
        payment.reversals += 1
        payment.save()
        queue.start(Mail(seat=seat, occasion=Mail.Occasion.REVERSED))
        log_act(table, f"Reversed the record of {_described(organizer, table, payment)}.")


def record_payout(
    organizer: User, table_id: int, payout_id: int, *, reference: str, version: str = ""
) -> None:
    _check_reference(reference)
    with as_organizer(organizer, table_id) as table:
        payout = get_object_or_404(table.payouts, pk=payout_id)
        if payout.state == Payout.State.RECORDED:
            _require_same(payout.reference, reference)
            return
        if payout.state not in Payout.FOR_THE_ORGANIZER:
            raise Refusal("The payment service is refunding this one. Don't pay it twice.")
        _require_unchanged(payout, version)
        payouts.mark_paid(table, payout, Payout.State.RECORDED, reference)
        log_act(table, f"Recorded paying out a {payout.reason} of {dollars(payout.cents)}.")


def reverse_payout(organizer: User, table_id: int, payout_id: int, *, version: str = "") -> None:
    """Undo a payout that was recorded by mistake, so that it is owed again."""
    with as_organizer(organizer, table_id) as table:
        payout = get_object_or_404(table.payouts, pk=payout_id)
        _require_unchanged(payout, version)
        if payout.state != Payout.State.RECORDED:
            raise Refusal("You have not recorded that payout, so there is nothing to reverse.")
        ledger.reverse_payout(payout)
        by_card = payout.reason == Payout.Reason.REFUND and table.payment_method != Cash.name
        payout.state = Payout.State.FAILED if by_card else Payout.State.OWED
        payout.paid_at, payout.reference = None, ""
        payout.reversals += 1
        payout.save()
        if payout.seat:
            queue.start(Mail(seat=payout.seat, occasion=Mail.Occasion.OWED))
        paid = f"a {payout.reason} of {dollars(payout.cents)}"
        log_act(table, f"Reversed the record of paying out {paid}.")


def why_no_top_up(table: Tournament) -> str:
    """Why the pot can take no more top-ups. Empty if it can."""
    if table.is_over or not table.has_pot:
        return "This table has no pot to add to."
    if table.sponsored_cents >= MOST_SPONSORED or table.sponsorships.count() >= MOST_TOP_UPS:
        return f"A pot takes at most {MOST_TOP_UPS} top-ups, and {dollars(MOST_SPONSORED)} in all."
    return ""


def add_to_pot(
    organizer: User, table_id: int, *, sponsor: str, cents: int, reference: str = ""
) -> None:
    if not 0 < len(sponsor) <= LONGEST_SPONSOR:
        raise Refusal(f"Name the sponsor, in up to {LONGEST_SPONSOR} characters.", field="sponsor")
    with as_organizer(organizer, table_id) as table:
        if why := why_no_top_up(table):
            raise Refusal(why)
        if table.is_real_money or reference:
            _check_reference(reference)
        if not 0 < cents <= MOST_SPONSORED - table.sponsored_cents:
            most = dollars(MOST_SPONSORED)
            raise Refusal(f"Top-ups are from a cent to {most} in all.", field="cents")
        top_up = {"sponsor": sponsor, "cents": cents, "reference": reference}
        if table.sponsorships.filter(reversal=None, **top_up).exists():
            raise Refusal(
                "That top-up is in the pot already. For a second, give another reference.",
                field="reference",
            )
        ledger.add_to_pot(table, Sponsorship.objects.create(tournament=table, **top_up))
        table.sponsored_cents += cents
        table.save()
        log_act(table, f"Added {dollars(cents)} to the pot, from {quoted(sponsor)}.")


def reverse_top_up(organizer: User, table_id: int, top_up_id: int) -> None:
    """It takes no version: a top-up never changes, so its id says what the organizer saw."""
    with as_organizer(organizer, table_id) as table:
        top_up = get_object_or_404(table.sponsorships, pk=top_up_id)
        if why := why_top_up_stands(table, top_up, is_staked=has_a_stake(table, organizer.pk)):
            raise Refusal(why)
        ledger.reverse_top_up(table, top_up)
        SponsorshipReversal.objects.create(sponsorship=top_up)
        table.payouts.filter(sponsorship=top_up).delete()
        table.sponsored_cents -= top_up.cents
        table.save()
        log_act(
            table, f"Reversed a top-up of {dollars(top_up.cents)}, from {quoted(top_up.sponsor)}."
        )


def why_payment_stands(table: Tournament, payment: Payment) -> str:
    """Why its record can't be reversed. Empty if it can."""
    if table.payment_method != Cash.name:
        return "At this table, only the payment service can say whether a seat is paid."
    if not payment.paid_at:
        return "That payment is not recorded, so there is nothing to reverse."
    return REFUNDED if _was_refunded(payment.seat) else ""


def why_top_up_stands(table: Tournament, top_up: Sponsorship, *, is_staked: bool) -> str:
    """Why it can't be reversed. Empty if it can. `is_staked` is the organizer's `has_a_stake`."""
    if top_up.is_reversed:
        return "That top-up has been reversed already."
    if table.phase == Phase.FINISHED:
        return "The pot has been won, so its top-ups stand."
    if is_staked and table.phase not in (Phase.OPEN, Phase.CANCELLED):
        return "You play for this pot, so you can't take a top-up out of it."
    return REFUNDED if _was_refunded(top_up) else ""


def _was_refunded(payer: Seat | Sponsorship) -> bool:
    payout = getattr(payer, "payout", None)
    return bool(payout and payout.reason == Payout.Reason.REFUND and payout.paid_at)


def _described(organizer: User, table: Tournament, payment: Payment) -> str:
    if payment.seat.coach_id == organizer.pk:
        whose = "their own"
    elif payment.seat.coach_id in organizers_of(table):
        whose = "another organizer's"
    else:
        whose = "a coach's"
    return f"{whose} payment of {dollars(payment.cents)}"


def _require_unchanged(record: Payment | Payout, version: str) -> None:
    if not has_changed(record, version):
        return
    if isinstance(record, Payout):
        now = f"It is now {record.get_state_display().lower()}."
    else:
        table = record.seat.tournament
        now = where_it_stands(record.seat if table.phase == Phase.OPEN else table)
    raise Refusal(f"Nothing was done, as that entry in the books has changed. {now}")


def _check_reference(reference: str) -> None:
    if not 0 < len(reference) <= LONGEST_REFERENCE:
        raise Refusal(
            f"Give a reference, such as the bank's, of up to {LONGEST_REFERENCE} characters.",
            field="reference",
        )


def _require_same(recorded: str, reference: str) -> None:
    if recorded != reference:
        raise Refusal(f"That is recorded already, as {quoted(recorded)}.", field="reference")
