"""Moving a cup on: the draw, opening each heat that is ready, and the end.

Each of those is a transaction of its own under the cup's lock, so a thousand entries hold nothing
up, and a worker that dies leaves the rest for the next.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

from django.utils import timezone

from arena import codec
from arena.chance import Chance
from arena.text import counted
from tournament.coaching.models import Order
from tournament.coaching.orders import standing_orders
from tournament.cups import bracket
from tournament.cups.models import CupStep, Draw
from tournament.cups.progress import Progress, ranked
from tournament.jobs import leases
from tournament.lifecycle import phases
from tournament.notices import posts
from tournament.notices.models import Post
from tournament.outages import retries
from tournament.ratings import rating
from tournament.spending.budgets import budget_as_data, open_budget
from tournament.tables import record
from tournament.tables.locking import LockedTable, create_locked, locked_table, log_act
from tournament.tables.models import Phase, Seat, Tournament

# A heat has these of its cup's terms. It has no money of its own.
_OF_THE_CUP: Final = (
    *("organizer_id", "club_id", "invitation", "game_name", "rules_version", "options", "model"),
    *("pace", "day_length", "night_length", "allows_red_lines", "rehearsals", "scouting"),
    *("allows_programs", "move_time"),
)
# An agent takes these from one heat to the next.
_OF_THE_AGENT: Final = (
    *("coach_id", "name", "name_hidden", "emblem", "persona", "temperament", "is_program"),
    *("saved_agent_id", "agent_version_id", "last_saved", "shares_thoughts"),
)


def step_cup(step_id: int) -> None:
    with leases.claim(CupStep.objects.all(), step_id) as step:
        if step:
            with retries.retried(step):
                while _take_a_step(step.cup_id):
                    pass
                with locked_table(step.cup_id) as cup:
                    if leases.release(step, done_at=timezone.now()):
                        retries.note_success(cup, step)


def _take_a_step(cup_id: int) -> bool:
    """False if there was none to take."""
    with locked_table(cup_id) as cup:
        if cup.phase != Phase.HEATS:
            return False
        progress = Progress(cup)
        if not progress.bracket:
            _draw(cup)
        elif ready := next(filter(progress.is_ready, progress.bracket), None):
            _open(cup, progress, ready)
        elif (final := progress.tables.get(len(progress.bracket))) and final.is_over:
            phases.finish(cup, _placings(progress))
            rating.add_prizes(cup)
        else:
            return False
        return True


def _draw(cup: LockedTable) -> None:
    heats = bracket.draw(cup, cup.seat_count, record.seed_of_the_draw(cup))
    Draw.objects.create(cup=cup, heats=[codec.dump(heat) for heat in heats])
    first = sum(heat.stage == 1 for heat in heats)
    log_act(cup, f"{cup.seat_count:,} entries were drawn into {counted(first, 'heat')}.")
    posts.announce(cup, Post.Occasion.DRAWN)


def _open(cup: LockedTable, progress: Progress, heat: bracket.Heat) -> None:
    earlier = _earlier_seats(progress, heat)
    seats = bracket.seats_for(cup, len(earlier))
    table = create_locked(
        Tournament(
            **{column: getattr(cup, column) for column in _OF_THE_CUP},
            name=f"{cup.name[:68]}, {progress.title_of(heat).lower()}",
            cup=cup,
            heat_number=heat.number,
            seat_count=seats,
            house=Tournament.House.BOTS,
            house_seats=seats - len(earlier),
            fee_cents=0,
            has_pot=False,
        )
    )
    record.commit_to_a_match(table, Chance(cup.match.seed).within("heat", heat.number).seed)
    if budget := budget_as_data(cup):
        cap = budget["cap_a_seat"] * seats
        expected = budget["expected"] * cap // (budget["cap"] or 1)
        open_budget(table, budget, cap=cap, expected=expected, cap_a_seat=0)
    _carry_over(table, earlier)
    log_act(table, "Opened this heat, by its cup's draw.")
    phases.start(table)
    phases.advance(table)


def _earlier_seats(progress: Progress, heat: bracket.Heat) -> list[Seat]:
    """For each of the heat's entries, the last seat that it had."""
    cup = progress.cup
    if heat.entries:
        ids = list(cup.seats.values_list("pk", flat=True))
        seats = cup.seats.in_bulk(ids[number - 1] for number in heat.entries)
        return [seats[ids[number - 1]] for number in heat.entries]
    orders = {
        number: ranked(cup, number, progress.tables[number].seats.select_related("entry"))
        for number in {feeder.heat for feeder in heat.feeders}
    }
    reserves = {number: _reserves(progress, number, order) for number, order in orders.items()}
    earlier = []
    for feeder in heat.feeders:
        seat = orders[feeder.heat][feeder.rank - 1]
        # It may have been disqualified since its heat ended.
        earlier.append(next(reserves[feeder.heat], seat) if _is_barred(seat) else seat)
    return earlier


def _reserves(progress: Progress, number: int, order: Sequence[Seat]) -> Iterator[Seat]:
    """That heat's entries below the places that go on, best first, unless one has gone on."""
    going_on = sum(feeder.heat == number for heat in progress.bracket for feeder in heat.feeders)
    for seat in order[going_on:]:
        later = Seat.objects.filter(entry=seat.entry_id, pk__gt=seat.pk)
        if not (_is_barred(seat) or later.exists()):
            yield seat


def _is_barred(seat: Seat) -> bool:
    return bool(seat.entry and seat.entry.disqualified)


def _carry_over(table: LockedTable, earlier: Sequence[Seat]) -> None:
    """A red line about a rival goes on only if that rival does."""
    here = {None, *(seat.name for seat in earlier)}
    for last in earlier:
        entry = last.entry or last
        seat = table.seats.create(
            **{column: getattr(last, column) for column in _OF_THE_AGENT},
            entry=entry,
            disqualified=entry.disqualified,
            red_lines=[line for line in last.red_lines if line.get("player") in here],
        )
        Order.objects.bulk_create(
            Order(seat=seat, text=order.text, pinned=order.pinned, rank=order.rank)
            for order in standing_orders(last)
        )


def _placings(progress: Progress) -> list[list[Seat]]:
    """By the last stage that each entry reached, and then by its place there."""
    reached = {}
    for one in progress.heats:
        # Neither a house bot nor a disqualified entry takes a place from another.
        places = [other.seat.place or 0 for other in one.runners if not other.seat.disqualified]
        for runner in one.runners:
            above = sum(place < (runner.seat.place or 0) for place in places)
            reached[runner.entry] = (-one.heat.stage, above)
    tied = defaultdict(list)
    for number, entry in enumerate(progress.overview.seats, start=1):
        tied[reached[number]].append(entry)
    return [tied[key] for key in sorted(tied)]
