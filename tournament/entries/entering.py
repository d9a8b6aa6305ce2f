"""Taking a seat, and giving it up."""

from collections.abc import Collection
from typing import Final

from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare

from agents.cast import stock_persona
from agents.llm.prompts import LONGEST_PERSONA
from arena.errors import BadSetup
from nightpact.names import admit_name
from tournament.accounts.models import User
from tournament.accounts.permissions import has_verified_email
from tournament.clubs.access import is_banned
from tournament.common.errors import Refusal
from tournament.entries.screening import rejected_on_entering
from tournament.lifecycle import admission, phases, series
from tournament.money import refunds
from tournament.saved_agents import seating
from tournament.tables.access import access_tournament, is_open_to
from tournament.tables.locking import locked_seat, locked_table
from tournament.tables.models import Seat, Tournament
from tournament.tables.organizers import why_no_more_cash
from tournament.tables.overview import entered_seats, live_seat_in_series, was_removed
from tournament.tables.uninstalled import NOT_INSTALLED

# For a small table. A larger one lists as many as it has seats.
LONGEST_WAITING_LIST: Final = 50


def enter(
    coach: User,
    table_id: int,
    *,
    name: str = "",
    agent: int | None = None,
    keep: bool = False,
    persona: str = "",
    temperament: str = "",
    program: bool = False,
    shares_thoughts: bool = False,
    invitation: str = "",
    wait: bool = False,
) -> Seat:
    """The coach's seat: paid for or, if it takes real money, held. Asking again costs nothing.

    A saved `agent` brings whatever isn't given. Without one, `keep` saves the new agent for later
    tables. With `program`, at an open table, the coach's own program makes its moves. With `wait`,
    a table that is full gives a place on its waiting list.
    """
    with locked_table(table_id) as table:
        if seat := entered_seats(table).filter(coach=coach).first():
            if program and not seat.is_program:
                raise Refusal(
                    f"You have entered {seat.name} already, and not as a program. Withdraw it"
                    " first.",
                    field="program",
                )
            return seat
        # So that a coach can't enter two of its tables at the same moment.
        series.lock_series(table)
        taken = list(entered_seats(table).values_list("name", flat=True))
        _check_may_enter(coach, table, invitation, entered=len(taken), wait=wait)
        seat = seating.new_seat(table, coach, agent, name, persona, temperament, program=program)
        seat.name = _admit_agent(table, seat, taken)
        seat.shares_thoughts = shares_thoughts
        if seat.model:
            seat.persona = seat.persona or stock_persona(len(taken))
        if len(taken) >= table.coach_seats:
            seat.state = Seat.State.WAITING
        seat.save()
        seating.take_orders(locked_seat(table, seat))
        if keep and agent is None:
            seating.keep_new_agent(locked_seat(table, seat))
        if seat.state != Seat.State.WAITING:
            admission.admit(table, seat)
            phases.advance(table)
        return seat


def screen(
    coach: User,
    table_id: int,
    *,
    name: str = "",
    agent: int | None = None,
    persona: str = "",
    invitation: str = "",
    wait: bool = False,
    **_: object,
) -> None:
    """Before `enter`, and outside any transaction: refuse words that the model's filter rejects.

    If it can't tell, they are let in, and dealt with at night.
    """
    table = access_tournament(table_id)
    taken = dict(entered_seats(table).values_list("name", "coach"))
    if not table.model or coach.pk in taken.values():
        return
    _check_may_enter(coach, table, invitation, entered=len(taken), wait=wait)
    seat = seating.new_seat(table, coach, agent, name, persona)
    words = {"name": _admit_agent(table, seat, taken), "persona": seat.persona}
    rejected = rejected_on_entering(table, coach, [text for text in words.values() if text])
    for field, text in words.items():
        if text in rejected:
            raise Refusal(
                f"The provider of this table's model rejects that {field}. Choose another."
                " You have not been charged.",
                field=field,
            )


def withdraw(coach: User, table_id: int) -> None:
    with locked_table(table_id) as table:
        seat = get_object_or_404(entered_seats(table), coach=coach)
        if not phases.takes_entries(table):
            raise Refusal("Entries have closed, so it is too late to withdraw.")
        refunds.unseat(table, seat, Seat.State.WITHDRAWN)
        phases.advance(table)


def is_invited(coach: User, table: Tournament, invitation: str) -> bool:
    has_the_link = constant_time_compare(invitation.strip(), table.invitation)
    return has_the_link or is_open_to(table, coach.pk)


def has_room_to_wait(table: Tournament, entered: int) -> bool:
    """A series opens another table instead."""
    most = max(table.coach_seats, LONGEST_WAITING_LIST)
    return not table.series_id and entered - table.coach_seats < most


def _admit_agent(table: Tournament, seat: Seat, taken: Collection[str]) -> str:
    """Check the new seat's name and persona, and return the name as it will be stored."""
    try:
        name = admit_name(seat.name, table.game, taken)
    except BadSetup as error:
        raise Refusal(str(error), field="name") from None
    if len(seat.persona) > LONGEST_PERSONA:
        raise Refusal(f"A persona has at most {LONGEST_PERSONA} characters.", field="persona")
    return name


def _check_may_enter(
    coach: User, table: Tournament, invitation: str, *, entered: int, wait: bool
) -> None:
    if not table.has_its_game:
        raise Refusal(NOT_INSTALLED.reason)
    if is_banned(coach, table.club_id):
        raise Refusal("This table's club has banned you.")
    if was_removed(coach, table.pk):
        raise Refusal("The organizer removed you from this table, so you can't enter it again.")
    if not is_invited(coach, table, invitation):
        raise Refusal("This table is by invitation. Ask its organizer for the link.")
    if not phases.takes_entries(table):
        raise Refusal("Entries to this tournament have closed. You have not been charged.")
    if why := why_no_more_cash(table):
        raise Refusal(why)
    if entered >= table.coach_seats and not (wait and has_room_to_wait(table, entered)):
        raise Refusal("The last seat has been taken. You have not been charged.")
    if seat := live_seat_in_series(coach, table):
        raise Refusal(
            f"You have a seat at {seat.tournament.name}. You can take another in this series once"
            " your agent is out, or that match is over. You have not been charged."
        )
    if table.is_real_money and not has_verified_email(coach):
        raise Refusal("A seat for real money needs a verified email address. Verify yours first.")
