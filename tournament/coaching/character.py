"""An agent's temperament, persona and notes, and what of them the replay may show."""

from agents.bots import BOTS, find_bot
from arena.errors import BadSetup
from arena.text import listed
from tournament.accounts.models import User
from tournament.coaching.access import by_day, refuse_a_program
from tournament.common.errors import Refusal
from tournament.tables.access import access_own_seat
from tournament.tables.models import Phase, Seat


def read_temperament(game: str, typed: str, field: str = "temperament") -> str:
    if not typed.strip():
        bots = listed([bot.name for bot in BOTS[game]])
        raise Refusal(
            f"This table has no model, so your agent needs a temperament. There are {bots}.",
            field=field,
        )
    try:
        return find_bot(game, typed).name
    except BadSetup as error:
        raise Refusal(str(error), field=field) from None


def set_temperament(coach: User, table_id: int, temperament: str) -> None:
    with by_day(coach, table_id) as seat:
        refuse_a_program(seat)
        if not seat.temperament:
            raise Refusal(f"{seat.name} plays on a model. Coach it by talking to it.")
        seat.temperament = read_temperament(seat.tournament.game_name, temperament)
        seat.save(update_fields=["temperament"])


def delete_persona(coach: User, table_id: int) -> None:
    with by_day(coach, table_id) as seat:
        seat.persona = ""
        seat.save(update_fields=["persona"])


def delete_notes(coach: User, table_id: int) -> None:
    """The agent wrote its notes, but they may repeat an order that the coach has deleted."""
    with by_day(coach, table_id) as seat:
        seat.notes = ""
        seat.save(update_fields=["notes"])


def notes_of(seat: Seat) -> str:
    """The agent's notes. At night, those from dusk: newer ones could give away a sealed move."""
    if seat.disqualified:
        return ""
    if seat.tournament.phase != Phase.NIGHT:
        return seat.notes
    frozen = seat.frozen_orders.filter(night=seat.tournament.night)
    return frozen.values_list("notes", flat=True).first() or ""


def set_sharing(
    coach: User, table_id: int, *, shares_thoughts: bool, shares_coaching: bool
) -> None:
    """Nothing is shown before the match ends, and consent can be withdrawn at any time."""
    seat = access_own_seat(coach, table_id)
    seat.shares_thoughts, seat.shares_coaching = shares_thoughts, shares_coaching
    seat.save(update_fields=["shares_thoughts", "shares_coaching"])
