"""Taking a seat."""

from agents.bots import find_bot
from agents.cast import stock_persona
from arena.errors import BadSetup
from tournament.access import is_invited
from tournament.errors import Refusal
from tournament.models import Phase, Seat, Tournament, User
from tournament.names import admit_name
from tournament.services import ledger, phases, sequels
from tournament.services.locking import locked_table


def enter(
    coach: User,
    table_id: int,
    *,
    name: str,
    persona: str = "",
    temperament: str = "",
    shares_thoughts: bool = False,
    invitation: str = "",
) -> Seat:
    """The coach's seat, paid for. Asking again gives the same seat and costs nothing."""
    with locked_table(table_id) as table:
        if seat := Seat.with_removed.filter(tournament=table, coach=coach).first():
            if seat.removed:
                raise Refusal("The organizer removed you from this table, and refunded your fee.")
            return seat
        if not is_invited(coach, table, invitation):
            raise Refusal("This table is by invitation. Ask its organizer for the link.")
        taken = list(table.seats.values_list("name", flat=True))
        if table.phase != Phase.OPEN or phases.is_past_deadline(table):
            raise Refusal("Entries to this tournament have closed. You have not been charged.")
        if len(taken) >= table.coach_seats:
            raise Refusal("The last seat has been taken. You have not been charged.")
        try:
            name = admit_name(name, table.game, taken)
        except BadSetup as error:
            raise Refusal(str(error), field="name") from None

        seat = Seat(tournament=table, coach=coach, name=name, shares_thoughts=shares_thoughts)
        if table.model:
            seat.persona = persona or stock_persona(len(taken))
        else:
            seat.temperament = read_temperament(table, temperament)
        seat.save()
        ledger.pay_fee(table, seat)
        if table.repeats and len(taken) + 1 == table.coach_seats:
            sequels.open_sequel(table)
        phases.advance(table)
        return seat


def read_temperament(table: Tournament, typed: str) -> str:
    try:
        return find_bot(table.game_name, typed).name
    except BadSetup as error:
        raise Refusal(str(error), field="temperament") from None
