"""One coaching reply: one task."""

from django.utils import timezone

from agents.llm import chat
from agents.llm.faults import CutShort, Rejected, Unreadable
from tournament.models import Answer, Message, ModelCall
from tournament.selectors.chats import conversation_of, pending_answer
from tournament.services import leases, outages, queue
from tournament.services.locking import locked_table
from tournament.services.metering import model_for


def ask_for_answer(message: Message) -> None:
    """Under the table's lock. A burst of messages gets one answer, not one each."""
    if pending_answer(message.seat) is None:
        now = timezone.now()
        answer = Answer.objects.create(
            seat=message.seat, message=message, send_at=now, held_until=now
        )
        queue.send([answer])


def write_answer(answer_id: int) -> None:
    answers = Answer.objects.select_related("seat__tournament")
    with leases.claim(answers, answer_id) as answer:
        if answer:
            with outages.retried(answer):
                latest = answer.seat.messages.latest("id")
                conversation = conversation_of(answer.seat, up_to=latest)
                try:
                    text = chat.answer(model_for(answer.seat, ModelCall.Purpose.CHAT), conversation)
                except (CutShort, Rejected, Unreadable):
                    text = ""
                _store(answer, latest, text)


def _store(answer: Answer, message: Message, text: str) -> None:
    with locked_table(answer.seat.tournament_id) as table:
        silence = "" if text else Answer.Silence.FAILED
        if leases.release(
            answer, message=message, text=text, silence=silence, done_at=timezone.now()
        ):
            outages.note_success(table, answer)
            if newer := answer.seat.messages.filter(pk__gt=message.pk).last():
                ask_for_answer(newer)
