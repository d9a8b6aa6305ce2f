"""Folding: the task in which an agent reads its coach's new messages for orders."""

from collections.abc import Sequence
from typing import Final

from django.utils import timezone

from agents.llm import folding as agent
from agents.llm.faults import OverBudget, Rejected, Unreadable
from arena import codec
from tournament.coaching import orders, plans
from tournament.coaching.models import Folding, Message, Order
from tournament.coaching.red_lines import offerable
from tournament.jobs import leases, queue
from tournament.outages import retries
from tournament.spending.meter import model_for
from tournament.spending.models import Purpose
from tournament.tables.locking import LockedSeat, locked_seat, locked_table

# A reply has room for only so many orders, and one that was crowded out would be lost.
MESSAGES_A_CALL: Final = 4

_FOLDINGS: Final = Folding.objects.select_related("seat__tournament")


def ask_for_folding(seat: LockedSeat) -> None:
    if not Folding.objects.filter(seat=seat, done_at=None).exists():
        queue.start(Folding(seat=seat))


def fold_messages(folding_id: int) -> None:
    with leases.claim(_FOLDINGS, folding_id) as job:
        if job:
            with retries.retried(job):
                seen = orders.standing_orders(job.seat)
                messages = list(job.seat.messages.filter(folded=False)[:MESSAGES_A_CALL])
                _store(job, seen, messages, _fold(job, seen, messages))


def _fold(job: Folding, seen: Sequence[Order], messages: Sequence[Message]) -> list[agent.Folded]:
    """The orders in as many of the messages as fit in one call."""
    texts = [message.text for message in messages]
    standing = [agent.StandingOrder(order.text, order.pinned) for order in seen]
    try:
        model = model_for(job, Purpose.CHAT)
        if count := agent.batch(model, texts):
            return agent.fold(model, standing, texts[:count], offerable(job.seat))
        return agent.as_written(texts[:1])
    except (OverBudget, Rejected, Unreadable):
        return agent.as_written(texts)


def _store(
    job: Folding, seen: Sequence[Order], messages: Sequence[Message], folded: list[agent.Folded]
) -> None:
    with locked_table(job.seat.tournament_id) as table:
        if not leases.release(job, done_at=timezone.now()):
            return
        seat = locked_seat(table, job.seat)
        for message, outcome in zip(messages, folded, strict=False):
            unread = seat.messages.filter(pk=message.pk, folded=False)
            offered = [codec.dump(line) for line in outcome.offered]
            if not unread.update(folded=True, offered_lines=offered):
                continue
            for order in (seen[place] for place in outcome.withdrawn):
                # Unless the coach has pinned it, or has changed it since sending the message.
                unchanged = seat.orders.filter(
                    pk=order.pk,
                    changed_after__lt=message.pk,
                    pinned=False,
                    state=Order.State.STANDING,
                )
                if unchanged.update(state=Order.State.WITHDRAWN):
                    plans.set_aside_echoes(seat, order, replaced_by=message)
            orders.append(seat, [(message, text) for text in outcome.added])
        if seat.messages.filter(folded=False).exists():
            ask_for_folding(seat)
