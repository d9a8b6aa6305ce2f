"""Talking a match through with an agent that is out, or whose match is over.

It is kept apart from the chat: it makes no order, dusk doesn't end it, and it can't pause a table.
"""

from typing import Final

from django.db.models import QuerySet
from django.utils import timezone

from agents.llm import chat as agent
from agents.llm.blame import TRIES
from agents.llm.faults import Outage, OverBudget, OverCap, Rejected, Unreadable
from tournament.accounts.models import User
from tournament.coaching import chat
from tournament.coaching.models import PostMortem
from tournament.common.errors import Refusal
from tournament.jobs import leases, queue
from tournament.outages import retries
from tournament.spending.meter import model_for
from tournament.spending.models import Purpose
from tournament.tables.access import access_own_seat
from tournament.tables.locking import locked_table
from tournament.tables.models import Seat

MOST_POST_MORTEMS: Final = 50

_POST_MORTEMS: Final = PostMortem.objects.select_related("seat__tournament")


def can_look_back(seat: Seat) -> bool:
    table = seat.tournament
    return bool(seat.model) and table.names_are_public and (seat.out or table.is_over)


def post_mortems_of(seat: Seat) -> QuerySet[PostMortem]:
    """Newest first."""
    return seat.postmortems.order_by("-id")


def why_no_question(seat: Seat) -> str | None:
    if seat.temperament:
        return f"{seat.name} is a bot and can't talk. Its debriefs say why it chose as it did."
    if seat.is_program:
        return f"Your own program plays {seat.name}, and the site can't call it."
    if not can_look_back(seat):
        return "This opens once your agent has played, and is out or the match is over."
    if seat.postmortems.filter(done_at=None).exists():
        return f"{seat.name} is still answering your last message."
    if seat.postmortems.exclude(silence=PostMortem.Silence.FAILED).count() >= MOST_POST_MORTEMS:
        return f"You have sent the {MOST_POST_MORTEMS} messages that a seat allows after its end."
    return None


def ask(coach: User, table_id: int, text: str) -> PostMortem:
    text = chat.read_message(text)
    with locked_table(table_id):
        seat = access_own_seat(coach, table_id)
        if reason := why_no_question(seat):
            raise Refusal(reason)
        queue.start(asked := PostMortem(seat=seat, text=text))
        return asked


def write_post_mortem(post_mortem_id: int) -> None:
    with leases.claim(_POST_MORTEMS, post_mortem_id) as job:
        if job:
            with retries.retried(job):
                answer, silence = _answer(job)
                leases.release(job, answer=answer, silence=silence, done_at=timezone.now())


def _answer(job: PostMortem) -> tuple[str, str]:
    lines = chat.lines_of(chat.messages_of(job.seat))
    for exchange in reversed(post_mortems_of(job.seat)[: chat.MESSAGES_RECALLED]):
        lines.append(agent.Line(from_coach=True, text=exchange.text))
        lines += [agent.Line(from_coach=False, text=exchange.answer)] if exchange.answer else []
    conversation = chat.conversation_of(job.seat, lines)
    try:
        return agent.answer(model_for(job, Purpose.CHAT), conversation), ""
    except (OverBudget, OverCap):
        return "", PostMortem.Silence.BUDGET
    except (Outage, Rejected, Unreadable) as failure:
        # Nothing waits on this answer, and the model may have gone for good.
        if isinstance(failure, Outage) and job.failures < TRIES:
            raise
        return "", PostMortem.Silence.FAILED
