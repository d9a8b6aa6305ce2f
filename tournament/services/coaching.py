"""Every way in which a coach can reach their agent. All of them pass one gate."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Final

from django.utils import timezone

from arena.text import harmless
from tournament.access import access_own_seat
from tournament.errors import Refusal
from tournament.models import Message, Pace, Phase, Seat, User
from tournament.services import answers, phases
from tournament.services.entering import read_temperament
from tournament.services.locking import locked_table

LONGEST_MESSAGE: Final = 8_000
MESSAGES_A_MINUTE: Final = 60


def why_closed(seat: Seat) -> str | None:
    """Why the coach can't reach their agent now; None if they can."""
    table = seat.tournament
    if table.is_over:
        return "This tournament is over, so there is nothing left to coach."
    if seat.out:
        return f"{seat.name} is out of the tournament, so there is nothing left to coach."
    # Dusk is the deadline itself, not the tick that follows it.
    if table.phase == Phase.NIGHT or (table.phase == Phase.DAY and phases.is_past_deadline(table)):
        return f"It is night, and {seat.name} is on its own. Coaching opens again at dawn."
    return None


@contextmanager
def by_day(coach: User, table_id: int) -> Iterator[Seat]:
    """The coach's seat under the table's lock, so that nothing can slip in after dusk."""
    seat_id = access_own_seat(coach, table_id).pk
    with locked_table(table_id) as table:
        seat = table.seats.defer("memory").get(pk=seat_id)
        if reason := why_closed(seat):
            raise Refusal(reason)
        yield seat


def send_message(coach: User, table_id: int, text: str) -> Message:
    text = harmless(text)
    if not 0 < len(text) <= LONGEST_MESSAGE:
        raise Refusal(
            f"A message has 1 to {LONGEST_MESSAGE:,} characters; this one has {len(text):,}.",
            field="text",
        )
    with by_day(coach, table_id) as seat:
        if seat.temperament:
            raise Refusal(f"{seat.name} is a bot and can't read. Change its temperament instead.")
        now = timezone.now()
        recent = seat.messages.filter(sent_at__gt=now - timedelta(minutes=1))
        if recent.count() >= MESSAGES_A_MINUTE:
            raise Refusal(f"The limit is {MESSAGES_A_MINUTE} messages a minute. Wait a moment.")
        message = Message.objects.create(
            seat=seat, day=seat.tournament.night, text=text, sent_at=now
        )
        answers.ask_for_answer(message)
        return message


def set_temperament(coach: User, table_id: int, temperament: str) -> None:
    with by_day(coach, table_id) as seat:
        if not seat.temperament:
            raise Refusal(f"{seat.name} plays on a model. Coach it by talking to it.")
        seat.temperament = read_temperament(seat.tournament, temperament)
        seat.save(update_fields=["temperament"])


def set_ready(coach: User, table_id: int, *, night: int, ready: bool) -> None:
    """`night` is the one that the coach meant: a late second click must not skip a day."""
    with by_day(coach, table_id) as seat:
        table = seat.tournament
        if table.pace != Pace.QUICK:
            raise Refusal("At the classic pace, dusk comes at its set time.")
        if table.phase != Phase.DAY or night != table.night:
            raise Refusal("That was for another day. Look at the table, then say so again.")
        seat.ready_for = night if ready else 0
        seat.save(update_fields=["ready_for"])
        phases.advance(table)
