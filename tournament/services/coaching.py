"""Talking to an agent, and saying that one is done."""

from datetime import timedelta
from typing import Final

from django.utils import timezone

from arena.text import harmless
from tournament.errors import Refusal, TooFast
from tournament.models import Message, Pace, Phase, User
from tournament.services import answers, folding, phases, plans
from tournament.services.daylight import by_day
from tournament.services.entering import read_temperament

LONGEST_MESSAGE: Final = 8_000
MESSAGES_A_MINUTE: Final = 60


def read_message(text: str) -> str:
    text = harmless(text)
    if not 0 < len(text) <= LONGEST_MESSAGE:
        raise Refusal(
            f"A message has 1 to {LONGEST_MESSAGE:,} characters; this one has {len(text):,}.",
            field="text",
        )
    return text


def send_message(coach: User, table_id: int, text: str) -> Message:
    text = read_message(text)
    with by_day(coach, table_id) as seat:
        if seat.temperament:
            raise Refusal(f"{seat.name} is a bot and can't read. Change its temperament instead.")
        now = timezone.now()
        recent = seat.messages.filter(sent_at__gt=now - timedelta(minutes=1))
        if recent.count() >= MESSAGES_A_MINUTE:
            raise TooFast(f"The limit is {MESSAGES_A_MINUTE} messages a minute. Wait a moment.")
        message = Message.objects.create(
            seat=seat, day=seat.tournament.coming_night, text=text, sent_at=now
        )
        answers.ask_for_answer(message)
        folding.ask_for_folding(seat)
        plans.ask_for_planning(seat, [message])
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
