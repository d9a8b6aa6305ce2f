"""At dusk, orders, the plan and red lines are frozen for the night, and sealed for the chain."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from django.db.models import Q
from django.utils.crypto import salted_hmac

from agents.contract import Coaching
from arena import codec
from arena.chain import canonical, digest_of
from tournament.coaching.models import FrozenOrders, Message, NightPlan, Order
from tournament.coaching.orders import as_written, list_with, ranked, standing_orders, store
from tournament.coaching.plans import plan_of
from tournament.coaching.red_lines import red_lines_of
from tournament.tables.locking import LockedTable
from tournament.tables.models import Seat, Tournament

RowT = TypeVar("RowT", Message, Order)


def freeze(table: LockedTable) -> None:
    """At dusk, store what each coach's agent takes into the night."""
    seats = list(table.seats.coached())
    lists = _lists_at_dusk(seats)
    tonight = NightPlan.objects.filter(seat__in=seats, night=table.night)
    plans = dict(tonight.values_list("seat", "text"))
    coachings = {
        seat: coaching_with(seat, lists[seat.pk], plans.get(seat.pk, "")) for seat in seats
    }
    FrozenOrders.objects.bulk_create(
        FrozenOrders(
            seat=seat,
            night=table.night,
            coaching=codec.dump(coaching),
            notes=seat.notes,
            sealed=sealed_orders(seat, coaching),
        )
        for seat, coaching in coachings.items()
    )


def sealed_orders(seat: Seat, coaching: Coaching) -> str:
    table = seat.tournament
    # The seed is published at the end, and short orders can be guessed: so the salt is keyed.
    label = canonical([table.match.seed, seat.name, table.night])
    salt = salted_hmac("frozen orders", label, algorithm="sha256").hexdigest()
    character = {"persona": seat.persona, "temperament": seat.temperament}
    return canonical(codec.dump(coaching) | character | {"salt": salt})


class Frozen(NamedTuple):
    coaching: Coaching
    # The hash of `FrozenOrders.sealed`.
    digest: str


def frozen_at(table: Tournament, night: int) -> dict[str, Frozen]:
    """By name, in the order of seats. The house's agents, and those who were out, have none."""
    frozen = FrozenOrders.objects.filter(seat__tournament=table, night=night).order_by("seat_id")
    return {
        name: Frozen(codec.load(Coaching, coaching), digest_of(sealed))
        for name, coaching, sealed in frozen.values_list("seat__name", "coaching", "sealed")
    }


def coaching_now(seat: Seat, draft: str = "") -> Coaching:
    """What the agent would take with it if dusk fell now, and the draft were sent first."""
    unread = list(seat.messages.filter(folded=False))
    unread += [Message(pk=sys.maxsize, text=draft)] if draft else []
    at_dusk, _ = list_with(seat, standing_orders(seat), as_written(unread))
    return coaching_with(seat, at_dusk, plan_of(seat).text)


def coaching_with(seat: Seat, orders: Iterable[Order], plan: str) -> Coaching:
    return Coaching(tuple(order.text for order in orders), red_lines=red_lines_of(seat), plan=plan)


def _lists_at_dusk(seats: Sequence[Seat]) -> dict[int, list[Order]]:
    """Each seat's orders. Dusk waits for no model, so unread messages are added as written."""
    messages = Message.objects.filter(seat__in=seats, folded=False)
    unread = _by_seat(messages)
    # Only a list that may grow needs its deleted orders and its last rank.
    needed = Q(state=Order.State.STANDING) | Q(seat__in=list(unread))
    orders = _by_seat(Order.objects.filter(needed, seat__in=seats))
    lists, changed = {}, []
    for seat in seats:
        own = orders[seat.pk]
        listed = [order for order in own if order.state == Order.State.STANDING]
        if taken := as_written(unread.get(seat.pk, ())):
            deleted = [order for order in own if order.state == Order.State.DELETED]
            listed, left_over = list_with(seat, listed, taken, deleted)
            last_rank = max((order.rank for order in own), default=0)
            changed += ranked([*listed, *left_over], last_rank + 1)
        lists[seat.pk] = listed
    if unread:
        store(changed)
        messages.update(folded=True)
    return lists


def _by_seat(rows: Iterable[RowT]) -> dict[int, list[RowT]]:
    by_seat = defaultdict(list)
    for row in rows:
        by_seat[row.seat_id].append(row)
    return by_seat
