"""Disqualifying a seat, and the evidence that two coaches may be playing as one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from statistics import mean
from typing import Final, NamedTuple

from django.db.models import Count, Q
from django.shortcuts import get_object_or_404

from arena.text import quoted
from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.jobs import leases, queue
from tournament.lifecycle import phases
from tournament.notices.models import Mail
from tournament.organizing.controls import as_organizer, require_no_stake
from tournament.tables.access import access_organized_table
from tournament.tables.locking import LockedTable, lock_tables, log_act
from tournament.tables.models import Phase, Seat, Tournament
from tournament.tables.organizers import run_by
from tournament.tables.redaction import seat_number
from tournament.tables.visibility import Viewpoint

LONGEST_REASON: Final = 200
TABLES_READ: Final = 40
# A pair is shown after so many shared tables, if this much of what passed went one way.
FEWEST_SHARED: Final = 3
ONE_WAY: Final = 0.8
MOST_PAIRS: Final = 20


def disqualify(organizer: User, table_id: int, seat_id: int, *, reason: str) -> None:
    """It can't be undone. A seat at a heat is disqualified from its whole cup."""
    if not 0 < len(reason) <= LONGEST_REASON:
        raise Refusal(f"Give the reason, in up to {LONGEST_REASON} characters.", field="reason")
    shown = access_organized_table(organizer, table_id)
    asked = get_object_or_404(shown.seats, pk=seat_id, coach__isnull=False)
    with as_organizer(organizer, shown.cup_id or table_id) as table:
        seat = table.seats.get(pk=asked.entry_id or seat_id)
        require_no_stake(organizer, table, "disqualify anyone from")
        if why := why_no_disqualifying(table, seat):
            raise Refusal(why)
        _mark(table, seat, reason)
        queue.start(Mail(seat=seat, occasion=Mail.Occasion.BARRED))
        playing = seat.heat_seats.values("tournament")
        for heat in lock_tables(table.heats.filter(pk__in=playing, ended_at=None)):
            heat.acting_organizer = table.acting_organizer
            _mark(heat, heat.seats.get(entry=seat), reason)
            phases.advance(heat)


def why_no_disqualifying(table: Tournament, seat: Seat) -> str:
    """Empty if the seat can be disqualified."""
    if table.phase == Phase.OPEN or table.is_over:
        return "A seat can be disqualified only between the start and the end."
    if seat.disqualified:
        return "That seat is disqualified already."
    if not table.seats.filter(disqualified="").exclude(pk=seat.pk).exists():
        return "Nobody would be left to win. Cancel the tournament instead."
    return ""


def _mark(table: LockedTable, seat: Seat, reason: str) -> None:
    table.seats.filter(pk=seat.pk).update(disqualified=reason)
    leases.drop_coaching(seat=seat)
    number = seat_number(list(table.seats.only("pk", "tournament")), seat)
    log_act(
        table, f"Disqualified {'entry' if table.is_cup else 'seat'} {number}: {quoted(reason)}."
    )


class Pair(NamedTuple):
    giver: str
    taker: str
    # The tables that they shared, and those at which the taker came out ahead of the giver.
    tables: int
    one_way: int
    # In the game's score, over all those tables.
    given: int
    returned: int
    # What the giver lost at them to an average other rival. A trusting agent loses to everyone.
    to_others: int


def one_way_pairs(organizer: User, table: Tournament) -> list[Pair]:
    """Among its coaches, at the latest tables of its game that this organizer runs. Worst first."""
    if table.phase != Phase.FINISHED:
        return []
    coaches = table.seats.exclude(coach=None).values("coach")
    theirs = Q(seats__coach__in=coaches, seats__state=Seat.State.SEATED)
    tables = Tournament.objects.filter(
        run_by(organizer.pk), game_name=table.game_name, phase=Phase.FINISHED, heat_seats=None
    )
    shared = tables.annotate(met=Count("seats", filter=theirs)).filter(met__gt=1).order_by("-id")
    names = set(coaches.values_list("coach__username", flat=True))
    meetings = defaultdict(list)
    for one in shared[:TABLES_READ]:
        for pair in _pairs_at(one, names):
            meetings[pair.giver, pair.taker].append(pair[2:])
    pairs = (Pair(*two, *map(sum, zip(*met, strict=True))) for two, met in meetings.items())
    suspect = sorted(filter(_stands_out, pairs), key=lambda pair: pair.returned - pair.given)
    return suspect[:MOST_PAIRS]


def _pairs_at(table: Tournament, coaches: set[str]) -> Iterator[Pair]:
    flows = Counter[tuple[str, str]]()
    for gift in table.game.gifts(Viewpoint.of_organizer(table).events_through(table.night)):
        flows[gift.giver, gift.taker] += gift.amount
    seats = dict(table.seats.values_list("name", "coach__username"))
    for giver, taker in permutations([name for name in seats if seats[name] in coaches], 2):
        given, returned = flows[giver, taker], flows[taker, giver]
        others = [flows[giver, name] for name in seats.keys() - {giver, taker}]
        usual = round(mean(others)) if others else 0
        yield Pair(seats[giver], seats[taker], 1, given > returned, given, returned, usual)


def _stands_out(pair: Pair) -> bool:
    is_steady = pair.tables >= FEWEST_SHARED and pair.one_way >= pair.tables * 2 / 3
    is_one_way = pair.given >= ONE_WAY * (pair.given + pair.returned)
    return is_steady and is_one_way and pair.given > 2 * pair.to_others
