"""Taking a seat, and giving it up."""

from collections.abc import Collection
from datetime import timedelta
from typing import Final

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from agents.cast import stock_persona
from agents.llm.prompts import LONGEST_PERSONA
from arena.errors import BadSetup
from nightpact.names import admit_name
from tournament.accounts.models import User
from tournament.accounts.permissions import has_verified_email
from tournament.common.errors import Refusal
from tournament.entries.screening import rejected_on_entering
from tournament.jobs import queue
from tournament.lifecycle import phases, series
from tournament.money import ledger, refunds
from tournament.money.models import Payment, Reconciliation
from tournament.payments.methods import methods, processor_named
from tournament.saved_agents import seating
from tournament.spending import caps
from tournament.tables.access import access_table
from tournament.tables.locking import LockedTable, locked_seat, locked_table
from tournament.tables.models import Seat, Tournament
from tournament.tables.overview import live_seat_in_series, taken_seats, was_removed

# How long a webhook may be missing before the processor is asked.
BETWEEN_ASKINGS: Final = timedelta(minutes=1)


def enter(
    coach: User,
    table_id: int,
    *,
    name: str = "",
    agent: int | None = None,
    keep: bool = False,
    persona: str = "",
    temperament: str = "",
    shares_thoughts: bool = False,
    invitation: str = "",
) -> Seat:
    """The coach's seat: paid for or, if it takes real money, held.

    Asking again gives the same seat and costs nothing. A saved `agent` brings whatever isn't
    given. Without one, `keep` saves the new agent for later tables.
    """
    with locked_table(table_id) as table:
        if seat := taken_seats(table).filter(coach=coach).first():
            return seat
        # So that a coach can't enter two of its tables at the same moment.
        series.lock_series(table)
        taken = list(taken_seats(table).values_list("name", flat=True))
        _check_may_enter(coach, table, invitation, taken=len(taken))
        seat = seating.new_seat(table, coach, agent, name, persona, temperament)
        seat.name = _admitted(table, seat.name, seat.persona, taken)
        seat.shares_thoughts = shares_thoughts
        if table.model:
            seat.persona = seat.persona or stock_persona(len(taken))
        seat.save()
        seating.take_orders(locked_seat(table, seat))
        if keep and agent is None:
            seating.keep_new_agent(locked_seat(table, seat))
        if table.is_real_money and table.price_cents:
            hold(table, seat)
        else:
            take_seat(table, seat)
        return seat


def screen(
    coach: User,
    table_id: int,
    *,
    name: str = "",
    agent: int | None = None,
    persona: str = "",
    invitation: str = "",
    **_: object,
) -> None:
    """Before `enter`, and outside any transaction: refuse words that the model's filter rejects.

    If it can't tell, they are let in, and dealt with at night.
    """
    table = access_table(table_id)
    taken = dict(taken_seats(table).values_list("name", "coach"))
    if not table.model or coach.pk in taken.values():
        return
    _check_may_enter(coach, table, invitation, taken=len(taken))
    seat = seating.new_seat(table, coach, agent, name, persona)
    words = {"name": _admitted(table, seat.name, seat.persona, taken), "persona": seat.persona}
    rejected = rejected_on_entering(table, coach, [text for text in words.values() if text])
    for field, text in words.items():
        if text in rejected:
            raise Refusal(
                f"The provider of this table's model rejects that {field}. Choose another."
                " You have not been charged.",
                field=field,
            )


def take_seat(table: LockedTable, seat: Seat) -> None:
    """Once the money is in the coach's wallet."""
    seat.waits_for_start = not caps.covers_one_more_leaver(table, seat)
    seat.state = Seat.State.SEATED
    seat.save()
    ledger.pay_fees(table, seat)
    series.open_if_full(table)
    phases.advance(table)


def withdraw(coach: User, table_id: int) -> None:
    with locked_table(table_id) as table:
        seat = get_object_or_404(taken_seats(table), coach=coach)
        if not phases.takes_entries(table):
            raise Refusal("Entries have closed, so it is too late to withdraw.")
        refunds.unseat(table, seat, Seat.State.WITHDRAWN)


def is_invited(coach: User, table: Tournament, invitation: str) -> bool:
    is_open_to = not table.invitation or table.organizer_id == coach.pk
    if is_open_to or constant_time_compare(invitation.strip(), table.invitation):
        return True
    # Whoever has had a seat here was invited, and needn't find the link again.
    return Seat.in_any_state.filter(tournament=table, coach=coach).exists()


def hold(table: LockedTable, seat: Seat) -> None:
    if table.payment_method not in methods():
        raise Refusal("This table's way to pay has been taken off the site. Tell its organizer.")
    seat.state = Seat.State.HELD
    seat.save()
    payment, now = Payment(seat=seat, cents=table.price_cents), timezone.now()
    if processor := processor_named(table.payment_method):
        payment.hold_ends_at = now + processor.hold
        queue.start(Reconciliation(seat=seat), at=now + BETWEEN_ASKINGS)
    payment.save()


def _admitted(table: Tournament, name: str, persona: str, taken: Collection[str]) -> str:
    try:
        name = admit_name(name, table.game, taken)
    except BadSetup as error:
        raise Refusal(str(error), field="name") from None
    if len(persona) > LONGEST_PERSONA:
        raise Refusal(f"A persona has at most {LONGEST_PERSONA} characters.", field="persona")
    return name


def _check_may_enter(coach: User, table: Tournament, invitation: str, *, taken: int) -> None:
    if was_removed(coach, table.pk):
        raise Refusal("The organizer removed you from this table, so you can't enter it again.")
    if not is_invited(coach, table, invitation):
        raise Refusal("This table is by invitation. Ask its organizer for the link.")
    if not phases.takes_entries(table):
        raise Refusal("Entries to this tournament have closed. You have not been charged.")
    if taken >= table.coach_seats:
        raise Refusal("The last seat has been taken. You have not been charged.")
    if seat := live_seat_in_series(coach, table):
        raise Refusal(
            f"You have a seat at {seat.tournament.name}. You can take another in this series once"
            " your agent is out, or that match is over. You have not been charged."
        )
    if table.is_real_money and not has_verified_email(coach):
        raise Refusal("A seat for real money needs a verified email address. Verify yours first.")
