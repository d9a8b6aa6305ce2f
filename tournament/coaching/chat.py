"""A coach's messages to their agent, and the task that answers them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Final

from django.db.models import QuerySet
from django.utils import timezone

from agents.contract import Coaching
from agents.llm import chat as agent
from agents.llm.blame import TRIES
from agents.llm.chat import Conversation, Line, Recalled, Thought
from agents.llm.faults import Outage, OverBudget, Rejected, Unreadable
from agents.llm.probe import check_alive
from arena.text import harmless
from tournament.accounts.models import User
from tournament.coaching import folding, plans
from tournament.coaching.access import by_day, refuse_a_bot, refuse_a_program
from tournament.coaching.character import notes_of
from tournament.coaching.debriefs import debriefed_nights, debriefs_of
from tournament.coaching.models import Answer, Message
from tournament.coaching.orders import standing_texts
from tournament.coaching.red_lines import red_lines_of
from tournament.coaching.scouting import records_for_agents
from tournament.common.errors import Refusal, TooFast
from tournament.jobs import leases, queue
from tournament.outages import retries
from tournament.spending.meter import model_for
from tournament.spending.models import Purpose
from tournament.tables.locking import LockedSeat, locked_seat, locked_table
from tournament.tables.matches import view_of
from tournament.tables.models import Seat
from tournament.tables.visibility import Viewpoint
from tournament.watching.chronicle import Chronicle

LONGEST_MESSAGE: Final = 8_000
MESSAGES_A_MINUTE: Final = 60

# More than these never fit in a prompt.
MESSAGES_RECALLED: Final = 30
NIGHTS_RECALLED: Final = 4

_ANSWERS: Final = Answer.objects.select_related("seat__tournament")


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
        refuse_a_bot(seat)
        refuse_a_program(seat)
        now = timezone.now()
        recent = seat.messages.filter(sent_at__gt=now - timedelta(minutes=1))
        if recent.count() >= MESSAGES_A_MINUTE:
            raise TooFast(f"The limit is {MESSAGES_A_MINUTE} messages a minute. Wait a moment.")
        message = Message.objects.create(
            seat=seat, day=seat.tournament.coming_night, text=text, sent_at=now
        )
        ask_for_answer(seat, message)
        folding.ask_for_folding(seat)
        plans.ask_for_planning(seat, [message])
        return message


def messages_of(seat: Seat) -> QuerySet[Message]:
    """Newest first, with their answers."""
    return seat.messages.select_related("answer").order_by("-id")


def replies_have_stopped(seat: Seat) -> bool:
    last = Answer.objects.filter(seat=seat).exclude(done_at=None).order_by("id").last()
    return last is not None and last.silence == Answer.Silence.BUDGET


def pending_answer(seat: Seat) -> Answer | None:
    return Answer.objects.filter(seat=seat, done_at=None).first()


def lines_of(messages: QuerySet[Message]) -> list[Line]:
    """The latest of these messages, which come newest first, and their answers. Oldest first."""
    lines = []
    for message in reversed(messages[:MESSAGES_RECALLED]):
        lines.append(Line(from_coach=True, text=message.text))
        if hasattr(message, "answer") and message.answer.text:
            lines.append(Line(from_coach=False, text=message.answer.text))
    return lines


def conversation_of(seat: Seat, lines: Sequence[Line]) -> Conversation:
    table, seats = seat.tournament, list(seat.tournament.seats.all())
    return Conversation(
        game=table.game,
        rulebook=table.rulebook,
        name=seat.name,
        view=view_of(seat) if table.names_are_public else None,
        persona=seat.persona,
        coaching=Coaching(
            standing_texts(seat), red_lines=red_lines_of(seat), plan=plans.plan_of(seat).text
        ),
        notes=notes_of(seat),
        lines=lines,
        nights=_recalled(seat, seats),
        records=records_for_agents(table, seats),
        is_looking_back=seat.out or table.is_over,
    )


def ask_for_answer(seat: LockedSeat, message: Message) -> None:
    """A burst of messages gets one answer, not one each."""
    if pending_answer(seat) is None:
        queue.start(Answer(seat=seat, message=message))


def write_answer(answer_id: int) -> None:
    with leases.claim(_ANSWERS, answer_id) as answer:
        if answer:
            with retries.retried(answer):
                latest = answer.seat.messages.latest("id")
                try:
                    _store(answer, latest, text=_ask(answer, latest))
                except (Rejected, Unreadable):
                    _store(answer, latest, silence=Answer.Silence.FAILED)
                except OverBudget:
                    is_early = answer.seat.must_wait
                    silence = Answer.Silence.EARLY if is_early else Answer.Silence.BUDGET
                    _store(answer, latest, silence=silence)


def _recalled(seat: Seat, seats: Sequence[Seat]) -> list[Recalled]:
    """From the debriefs, so the agent can tell its coach nothing that a page would not."""
    nights = Chronicle(Viewpoint.of_agent(seat.tournament, seat), seats).nights
    latest = debriefed_nights(seat, nights)[:NIGHTS_RECALLED]
    return [
        Recalled(
            number,
            [line for finding in debrief.findings for line in finding.lines],
            [Thought(one.title, one.reply.thought, one.reply.overruled) for one in debrief.moments],
        )
        for number, debrief in sorted(debriefs_of(seat, latest).items(), reverse=True)
    ]


def _ask(answer: Answer, latest: Message) -> str:
    messages = messages_of(answer.seat).filter(pk__lte=latest.pk)
    conversation = conversation_of(answer.seat, lines_of(messages))
    model = model_for(answer, Purpose.CHAT)
    for _ in range(TRIES):
        try:
            return agent.answer(model, conversation)
        except Outage:
            if answer.failures < TRIES:
                raise
            # Its earlier failures may all be the server's, and so may this one.
            check_alive(model)
    # It keeps failing while probes get through. No message, however long, may hold the day still.
    raise Rejected


def _store(answer: Answer, message: Message, *, text: str = "", silence: str = "") -> None:
    with locked_table(answer.seat.tournament_id) as table:
        if leases.release(
            answer, message=message.pk, text=text, silence=silence, done_at=timezone.now()
        ):
            retries.note_success(table, answer)
            if newer := answer.seat.messages.filter(pk__gt=message.pk).last():
                ask_for_answer(locked_seat(table, answer.seat), newer)
