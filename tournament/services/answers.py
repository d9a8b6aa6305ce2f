"""One coaching reply: one task."""

from typing import Final

from django.utils import timezone

from agents.llm import chat
from agents.llm.blame import TRIES
from agents.llm.faults import Outage, OverBudget, Rejected, Unreadable
from tournament.models import Answer, Message, Purpose
from tournament.selectors.chats import conversation_of, pending_answer
from tournament.services import leases, outages, queue
from tournament.services.locking import locked_table
from tournament.services.metering import model_for

_ANSWERS: Final = Answer.objects.select_related("seat__tournament")


def ask_for_answer(message: Message) -> None:
    """Under the table's lock. A burst of messages gets one answer, not one each."""
    if pending_answer(message.seat) is None:
        queue.start(Answer(seat=message.seat, message=message))


def write_answer(answer_id: int) -> None:
    with leases.claim(_ANSWERS, answer_id) as answer:
        if answer:
            with outages.retried(answer):
                latest = answer.seat.messages.latest("id")
                try:
                    _store(answer, latest, text=_ask(answer, latest))
                except (Rejected, Unreadable):
                    _store(answer, latest, silence=Answer.Silence.FAILED)
                except OverBudget:
                    is_early = answer.seat.must_wait
                    silence = Answer.Silence.EARLY if is_early else Answer.Silence.BUDGET
                    _store(answer, latest, silence=silence)


def _ask(answer: Answer, latest: Message) -> str:
    conversation = conversation_of(answer.seat, up_to=latest)
    model = model_for(answer, Purpose.CHAT)
    try:
        return chat.answer(model, conversation)
    except Outage:
        # A job that has failed begins with a probe, so the server is up. No message, however
        # long, may hold the day still.
        if answer.failures >= TRIES:
            raise Rejected from None
        raise


def _store(answer: Answer, message: Message, *, text: str = "", silence: str = "") -> None:
    with locked_table(answer.seat.tournament_id) as table:
        if leases.release(
            answer, message=message.pk, text=text, silence=silence, done_at=timezone.now()
        ):
            outages.note_success(table, answer)
            if newer := answer.seat.messages.filter(pk__gt=message.pk).last():
                ask_for_answer(newer)
