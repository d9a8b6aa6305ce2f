"""A coach's talk with their agent."""

from typing import Final

from django.db.models import QuerySet

from agents.llm.chat import Conversation, Line
from tournament.models import Answer, Message, Phase, Seat
from tournament.selectors.matches import view_of

# More than this never fits in a prompt.
MESSAGES_RECALLED: Final = 30


def messages_of(seat: Seat) -> QuerySet[Message]:
    """Newest first, with their answers."""
    return seat.messages.select_related("answer").order_by("-id")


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
        rulebook=table.rulebook,
        name=seat.name,
        view=None if table.phase == Phase.OPEN else view_of(seat),
        persona=seat.persona,
        orders=tuple(seat.orders),
        notes=seat.notes,
        lines=lines,
    )
