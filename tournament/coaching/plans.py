"""The plan for the coming night: the coach's own changes, and the task that keeps it."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from django.db.models import Min
from django.utils import timezone

from agents import sentences
from agents.cast import NAMES
from agents.llm import planning as agent
from agents.llm.faults import OverBudget, Rejected, Unreadable
from agents.llm.planning import EXCHANGES_READ, Exchange
from agents.orders import LONGEST_PLAN, MOST_ORDERS, MOST_PLAN_LINES
from arena.text import harmless
from tournament.accounts.models import User
from tournament.coaching.access import by_day, refuse_a_bot
from tournament.coaching.models import (
    Answer,
    Message,
    NightPlan,
    Order,
    Planning,
    latest_message_id,
)
from tournament.coaching.red_lines import rivals_of
from tournament.common.errors import Refusal
from tournament.jobs import leases, queue
from tournament.outages import retries
from tournament.spending.meter import model_for
from tournament.spending.models import Purpose
from tournament.tables.locking import LockedSeat, locked_seat, locked_table
from tournament.tables.models import Seat

MOST_SET_ASIDE: Final = 2 * MOST_PLAN_LINES
MOST_REMOVED_ORDERS: Final = 2 * MOST_ORDERS

_PLANNINGS: Final = Planning.objects.select_related("seat__tournament", "message")


def plan_of(seat: Seat) -> NightPlan:
    """The plan for the coming night. It is empty and unsaved until something is agreed."""
    night = seat.tournament.coming_night
    return seat.plans.filter(night=night).first() or NightPlan(seat=seat, night=night)


def is_planning(seat: Seat) -> bool:
    return Planning.objects.filter(seat=seat, done_at=None).exists()


def exchanges_before(message: Message, plan: NightPlan) -> list[Exchange]:
    """The latest exchanges that the coach could have read before this message. Oldest first."""
    answers = Answer.objects.exclude(text="").filter(
        seat=message.seat_id,
        message__day=message.day,
        message__gt=plan.edited_after,
        message__lt=message.pk,
        done_at__lte=message.sent_at,
    )
    latest = answers.order_by("-id").values_list("message", "message__text", "text")
    return [Exchange(*row) for row in reversed(latest[:EXCHANGES_READ])]


def write_plan(coach: User, table_id: int, text: str, night: int | None = None) -> None:
    """`night` is the one that the coach meant: an old page must not change a later plan."""
    text = harmless(text)
    if not 0 < len(text) <= LONGEST_PLAN:
        raise Refusal(
            f"A plan has 1 to {LONGEST_PLAN} characters; this one has {len(text):,}.", field="text"
        )
    if text.count("\n") >= MOST_PLAN_LINES:
        raise Refusal(f"A plan has at most {MOST_PLAN_LINES} lines.", field="text")
    with by_day(coach, table_id) as seat:
        _require_plan_for(seat, night)
        rewrite(seat, text)


def delete_plan(coach: User, table_id: int) -> None:
    with by_day(coach, table_id) as seat:
        _require_plan_for(seat, None)
        rewrite(seat, "")


def clear_plan_set_aside(coach: User, table_id: int) -> None:
    with by_day(coach, table_id) as seat:
        seat.plans.filter(night=seat.tournament.coming_night).update(set_aside=[])


class RemovedOrder(NamedTuple):
    """An order that was deleted, reworded or withdrawn. The numbers are ids of messages."""

    text: str
    # The message whose reply was the agent's first since the order was given.
    answered: int
    # The seat's latest message when the order left the list.
    latest: int

    def is_echoed_by(self, line: agent.Proposal, rivals: Sequence[str]) -> bool:
        ordered, proposed = (sentences.names_in(text, rivals) for text in (self.text, line.text))
        if ordered and proposed:
            return line.message_id <= self.latest and bool(ordered & proposed)
        # The reply to an order may repeat it with a pronoun, or put a name to it.
        return line.message_id == self.answered


def ask_for_planning(seat: LockedSeat, messages: Iterable[Message]) -> None:
    """Queue a job for the first of the messages that could change the plan."""
    if is_planning(seat):
        return
    plan = plan_of(seat)
    for message in messages:
        if sentences.only_asks_simply(message.text):
            continue
        if plan.text or exchanges_before(message, plan):
            queue.start(Planning(seat=seat, message=message))
            return


def update_plan(planning_id: int) -> None:
    with leases.claim(_PLANNINGS, planning_id) as job:
        if job:
            with retries.retried(job):
                _store(job, _ask(job))


def rewrite(seat: LockedSeat, text: str) -> None:
    """The coach's text overrules all that was said before it."""
    leases.drop(Planning.objects.filter(seat=seat))
    plan = plan_of(seat)
    plan.text, plan.edited_after = text, latest_message_id(seat)
    plan.set_aside = [line for line in plan.set_aside if line not in text]
    _save(plan)


def set_aside_echoes(seat: LockedSeat, order: Order, replaced_by: Message | None = None) -> None:
    """Take the lines that repeat an order off the plan, as that order leaves the list.

    A reply to the message that replaced the order was written knowing that it had gone.
    """
    latest = replaced_by.pk - 1 if replaced_by else latest_message_id(seat)
    removed = RemovedOrder(order.text, _first_answered(seat, order, latest), latest)
    plan, rivals = plan_of(seat), _rivals(seat)
    # In the plan's order: PostgreSQL doesn't keep that of a JSON object's keys.
    for line in [line for line in plan.lines if line in plan.sources]:
        if removed.is_echoed_by(agent.Proposal(plan.sources[line], line), rivals):
            _set_aside(plan, line)
    plan.removed_orders = [*plan.removed_orders, removed][-MOST_REMOVED_ORDERS:]
    _save(plan)


def _first_answered(seat: Seat, order: Order, latest: int) -> int:
    """The id of the message, up to `latest`, that got the first reply since the order was given.

    It is 0 if the coach wrote the order directly, and has sent no message since.
    """
    given = order.message_id or order.changed_after + 1
    if given > latest and not order.message_id:
        return 0
    replies = Answer.objects.filter(seat=seat, message__id__range=(given, latest)).exclude(text="")
    # With no reply yet, the one that is on its way will be to the latest message.
    return int(replies.aggregate(first=Min("message", default=latest))["first"])


def _require_plan_for(seat: Seat, night: int | None) -> None:
    refuse_a_bot(seat)
    if night not in (None, coming := seat.tournament.coming_night):
        raise Refusal(f"That was for night {night}. The plan is now for night {coming}.")


def _ask(job: Planning) -> agent.Agreement:
    plan = plan_of(job.seat)
    exchanges = exchanges_before(job.message, plan)
    try:
        return agent.agree(model_for(job, Purpose.CHAT), plan.lines, exchanges, job.message.text)
    except (OverBudget, Rejected, Unreadable):
        return agent.Agreement()


def _store(job: Planning, agreement: agent.Agreement) -> None:
    with locked_table(job.seat.tournament_id) as table:
        # Dusk and the coach's own changes both end the job.
        if not leases.release(job, done_at=timezone.now()):
            return
        seat = locked_seat(table, job.seat)
        plan = plan_of(seat)
        for line in agreement.dropped:
            _set_aside(plan, line)
        for proposal in agreement.accepted:
            _add(plan, proposal)
        _save(plan)
        ask_for_planning(seat, seat.messages.filter(pk__gt=job.message_id).iterator())


def _add(plan: NightPlan, proposal: agent.Proposal) -> None:
    if proposal.text in plan.lines:
        return
    text = "\n".join([*plan.lines, proposal.text])
    has_room = len(text) <= LONGEST_PLAN and len(plan.lines) < MOST_PLAN_LINES
    rivals = _rivals(plan.seat) if plan.removed_orders else ()
    is_echo = any(RemovedOrder(*one).is_echoed_by(proposal, rivals) for one in plan.removed_orders)
    if has_room and not is_echo:
        plan.text, plan.sources[proposal.text] = text, proposal.message_id
        plan.set_aside = [line for line in plan.set_aside if line != proposal.text]
    else:
        _set_aside(plan, proposal.text)


def _set_aside(plan: NightPlan, line: str) -> None:
    plan.text = "\n".join(other for other in plan.lines if other != line)
    if line not in plan.set_aside:
        plan.set_aside = [*plan.set_aside, line][-MOST_SET_ASIDE:]


def _save(plan: NightPlan) -> None:
    plan.sources = {line: plan.sources[line] for line in plan.lines if line in plan.sources}
    plan.save()


def _rivals(seat: Seat) -> Sequence[str]:
    """Before the start the real names are secret, and a line that was set aside would show one."""
    return rivals_of(seat) or NAMES
