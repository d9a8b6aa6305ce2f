"""A coach's talk with their agent."""

from typing import Final

from django.db.models import QuerySet

from agents.contract import Coaching
from agents.llm.chat import Conversation, Line
from tournament.models import Answer, Message, Phase, Seat
from tournament.selectors.matches import view_of
from tournament.selectors.orders import red_lines_of, standing_texts
from tournament.selectors.plans import plan_of

# More than this never fits in a prompt.
MESSAGES_RECALLED: Final = 30


def messages_of(seat: Seat) -> QuerySet[Message]:
    """Newest first, with their answers."""
    return seat.messages.select_related("answer").order_by("-id")


def replies_have_stopped(seat: Seat) -> bool:
    last = Answer.objects.filter(seat=seat).exclude(done_at=None).order_by("id").last()
    return last is not None and last.silence == Answer.Silence.BUDGET


def pending_answer(seat: Seat) -> Answer | None:
    return Answer.objects.filter(seat=seat, done_at=None).first()


def conversation_of(seat: Seat, up_to: Message) -> Conversation:
    lines = []
    for message in reversed(messages_of(seat).filter(pk__lte=up_to.pk)[:MESSAGES_RECALLED]):
        lines.append(Line(from_coach=True, text=message.text))
        if hasattr(message, "answer") and message.answer.text:
            lines.append(Line(from_coach=False, text=message.answer.text))
    table = seat.tournament
    return Conversation(
        game=table.game,
        rulebook=table.rulebook,
        name=seat.name,
        view=None if table.phase == Phase.OPEN else view_of(seat),
        persona=seat.persona,
        coaching=Coaching(
            standing_texts(seat), red_lines=red_lines_of(seat), plan=plan_of(seat).text
        ),
        notes=seat.notes,
        lines=lines,
    )
