"""What a coach was looking at when they asked for a change.

Each form on their pages carries a version, such as `12.2.order.7.9f86d081884c`: the seat, the
coming night, the subject with its id, and a digest of the subject as the page showed it.
"""

import re
from collections.abc import Callable
from typing import Any, Final, NamedTuple, Self

from arena.chain import canonical, digest_of
from tournament.models import Order, Seat
from tournament.selectors.orders import set_aside_orders
from tournament.selectors.plans import plan_of


class Subject(NamedTuple):
    # For a refusal.
    name: str
    # From the seat and the version's id.
    load: Callable[[Seat, int], Any] = lambda seat, _: seat
    facts: Callable[[Any], object] = lambda _: None
    # False if it means the same on any day, and can be changed by night.
    is_coaching: bool = True


def _order_facts(order: Order | None) -> object:
    return order and (order.text, order.state, order.pinned)


SUBJECTS: Final = {
    "seat": Subject("The seat", is_coaching=False),
    "sharing": Subject(
        "What the replay may show",
        facts=lambda seat: (seat.shares_thoughts, seat.shares_coaching),
        is_coaching=False,
    ),
    "day": Subject("The day"),
    "temperament": Subject("The temperament", facts=lambda seat: seat.temperament),
    "order": Subject(
        "That order", lambda seat, pk: seat.orders.filter(pk=pk).first(), _order_facts
    ),
    "set-aside": Subject(
        "What is set aside",
        lambda seat, _: set_aside_orders(seat),
        lambda orders: [order.pk for order in orders],
    ),
    "plan": Subject(
        "The plan", lambda seat, _: plan_of(seat), lambda plan: (plan.text, plan.set_aside)
    ),
}
_VERSION: Final = re.compile(
    rf"(\d{{1,18}})\.(\d{{1,5}})\.({'|'.join(SUBJECTS)})\.(\d{{1,18}})\.(\w+)", re.ASCII
)


class Version(NamedTuple):
    seat_id: int
    night: int
    subject: str
    subject_id: int
    digest: str

    def __str__(self) -> str:
        return ".".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if not (match := _VERSION.fullmatch(text.strip())):
            return None
        return cls(int(match[1]), int(match[2]), match[3], int(match[4]), match[5])


def version_of(seat: Seat, subject: str, shown: object = None) -> Version:
    """`shown` is the subject as the caller has it, unless the seat itself holds it."""
    facts = SUBJECTS[subject].facts(seat if shown is None else shown)
    subject_id = shown.pk if isinstance(shown, Order) else 0
    digest = digest_of(canonical(facts))[:12]
    return Version(seat.pk, seat.tournament.coming_night, subject, subject_id, digest)


def has_changed(seat: Seat, seen: Version) -> bool:
    now = SUBJECTS[seen.subject].load(seat, seen.subject_id)
    return now is None or version_of(seat, seen.subject, now).digest != seen.digest
