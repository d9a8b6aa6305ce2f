"""An agent's plan for the coming night, and the replies that it can be taken from."""

from agents.llm.planning import EXCHANGES_READ, Exchange
from tournament.models import Answer, Message, NightPlan, Planning, Seat


def plan_of(seat: Seat) -> NightPlan:
    """An empty one, unsaved, until something is agreed or written."""
    night = seat.tournament.coming_night
    return seat.plans.filter(night=night).first() or NightPlan(seat=seat, night=night)


def is_planning(seat: Seat) -> bool:
    return Planning.objects.filter(seat=seat, done_at=None).exists()


def exchanges_before(message: Message, plan: NightPlan) -> list[Exchange]:
    """Oldest first, the latest whose replies the coach could have read before they wrote this."""
    answers = Answer.objects.exclude(text="").filter(
        seat=message.seat_id,
        message__day=message.day,
        message__gt=plan.edited_after,
        message__lt=message.pk,
        done_at__lte=message.sent_at,
    )
    latest = answers.order_by("-id").values_list("message", "message__text", "text")
    return [Exchange(*row) for row in reversed(latest[:EXCHANGES_READ])]
