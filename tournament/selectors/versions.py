"""What someone was looking at when they asked for a change.

A form or a request sends back the version of what was shown, and is refused if that has changed.
An organizer's is a digest of the table, seat, payment or payout that their act names. A coach's
also says what it is of, as in `12.2.order.7.9f86d081884c`: the seat, the coming night, the subject
with its id, and a digest of the subject as the page showed it.
"""

import re
from collections.abc import Callable
from typing import Any, Final, NamedTuple, Self

from arena.chain import canonical, digest_of
from tournament.models import Order, Payment, Payout, Phase, Seat, Tournament
from tournament.selectors.orders import set_aside_orders
from tournament.selectors.plans import plan_of
from tournament.selectors.tables import taken_seats

Versioned = Tournament | Seat | Payment | Payout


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


def version_of(thing: Versioned, subject: str = "", shown: object = None) -> str:
    """A coach's is of one `subject` of their seat.

    `shown` is that subject as the caller has it, unless the seat itself holds it.
    """
    if not (subject and isinstance(thing, Seat)):
        return _digest_of_whole(thing)
    subject_id = shown.pk if isinstance(shown, Order) else 0
    digest = _digest_of_subject(subject, thing if shown is None else shown)
    return str(Version(thing.pk, thing.tournament.coming_night, subject, subject_id, digest))


def has_changed(thing: Versioned, seen: Version | str) -> bool:
    """A caller that sends no version acts on the thing as it is."""
    if isinstance(seen, Version) and isinstance(thing, Seat):
        now = SUBJECTS[seen.subject].load(thing, seen.subject_id)
        return now is None or _digest_of_subject(seen.subject, now) != seen.digest
    return bool(seen) and seen != _digest_of_whole(thing)


def _digest_of_subject(subject: str, shown: object) -> str:
    return digest_of(canonical(SUBJECTS[subject].facts(shown)))[:12]


def _digest_of_whole(thing: Versioned) -> str:
    facts: tuple[object, ...]
    match thing:
        case Tournament():
            seats = list(taken_seats(thing).values_list("pk", "state"))
            clock = (thing.phase, thing.night, thing.deadline, thing.paused_by_organizer)
            facts = (*clock, seats, thing.sponsored_cents)
        case Seat():
            facts = (thing.state,)
        case Payment():
            table = thing.seat.tournament
            stage = (table.phase == Phase.OPEN, table.is_over)
            facts = (*stage, thing.seat.state, bool(thing.paid_at), thing.reversals)
        case Payout():
            facts = (thing.state, thing.reversals)
    return digest_of(" ".join(map(str, (thing.pk, *facts))))[:16]
