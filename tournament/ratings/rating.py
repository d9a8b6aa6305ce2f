"""Rating a finished table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Final, NamedTuple

from django.db.models import F, Q

from arena.events import Event
from tournament.ratings.models import RATED_SOLOS, Ladder, Rating, RatingChange, ladder_name
from tournament.ratings.skill import Skill, after_table
from tournament.tables.locking import LockedTable
from tournament.tables.models import Currency, Seat, Tournament

_RUNNING_TOTALS: Final = [
    "mu",
    "sigma",
    "points",
    "tournaments",
    "wins",
    "solos",
    "play_cents",
    "conduct",
]


class Holder(NamedTuple):
    """Whose a rating is."""

    kind: str
    coach_id: int | None
    name: str


def rate(table: LockedTable, events: Sequence[Event]) -> None:
    """Call it once the table's places and prizes are stored. `events` are all the match's.

    The ladder's lock is the last that a transaction takes, so it can't be part of a deadlock.
    """
    seats = _with_conduct(table, events)
    ladders = Ladder.objects.select_for_update(no_key=True)
    ladder, _ = ladders.get_or_create(name=_ladder_of(table))
    ladder.conduct = _added(ladder.conduct, seats)
    ladder.save()

    held = _by_rating(ladder, seats)
    coaches = [rating for rating in held if rating.coach_id]
    is_solo = len(coaches) == 1
    is_practice = is_solo and coaches[0].solos >= RATED_SOLOS
    skills = {rating: Skill(rating.mu, rating.sigma) for rating in held}
    places = {rating: [seat.place or 0 for seat in own] for rating, own in held.items()}

    changes = []
    for rating, skill in (skills if is_practice else after_table(skills, places)).items():
        own = held[rating]
        change = RatingChange(
            rating=rating,
            tournament=table,
            seat=own[0],
            seats=len(own),
            prize_cents=sum(seat.prize_cents for seat in own),
            before=rating.points,
            after=skill.points,
            is_practice=is_practice,
        )
        changes.append(change)
        rating.mu, rating.sigma, rating.points = *skill, skill.points
        rating.conduct = _added(rating.conduct, own)
        if table.currency == Currency.PLAY:
            rating.play_cents += change.prize_cents
        if not is_practice:
            rating.tournaments += 1
            rating.wins += own[0].place == 1
            rating.solos += is_solo and rating in coaches
    RatingChange.objects.bulk_create(changes)
    # They all exist. For so many columns, this takes a fraction of the CPU of `bulk_update`.
    Rating.objects.bulk_create(
        held, update_conflicts=True, unique_fields=["id"], update_fields=_RUNNING_TOTALS
    )


def add_prizes(cup: LockedTable) -> None:
    """A cup's heats are rated as they end, but its prizes come only now."""
    if cup.currency == Currency.PLAY:
        ladder = Ladder.objects.select_for_update(no_key=True).get(name=_ladder_of(cup))
        for coach, cents in cup.seats.exclude(prize_cents=0).values_list("coach", "prize_cents"):
            ladder.ratings.filter(coach=coach).update(play_cents=F("play_cents") + cents)


def _ladder_of(table: Tournament) -> str:
    return ladder_name(table.game_name, is_open=table.allows_programs)


def _with_conduct(table: Tournament, events: Sequence[Event]) -> list[Seat]:
    """Best first."""
    conduct = table.game.statistics(events).conduct
    seats = list(table.seats.exclude(place=None).defer("notes").order_by("place", "pk"))
    for seat in seats:
        seat.conduct = dict(conduct[seat.name])
    table.seats.bulk_update(seats, ["conduct"])
    return seats


def _by_rating(ladder: Ladder, seats: list[Seat]) -> dict[Rating, list[Seat]]:
    """Under the ladder's lock, since it creates the ratings that are missing."""
    held: dict[Holder, list[Seat]] = defaultdict(list)
    for seat in seats:
        held[_holder_of(seat)].append(seat)
    coaches = Q(coach__in=[holder.coach_id for holder in held])
    house = Q(coach=None, name__in=[holder.name for holder in held])
    stored = ladder.ratings.filter(coaches | house)
    ratings = {Holder(one.kind, one.coach_id, one.name): one for one in stored}
    unproved = Skill()._asdict() | {"points": Skill().points}
    new = {
        holder: Rating(ladder=ladder, **holder._asdict(), **unproved)
        for holder in held
        if holder not in ratings
    }
    Rating.objects.bulk_create(new.values())
    ratings |= new
    return {ratings[holder]: own for holder, own in held.items()}


def _holder_of(seat: Seat) -> Holder:
    if seat.coach_id:
        return Holder(Rating.Kind.COACH, seat.coach_id, "")
    if seat.temperament:
        return Holder(Rating.Kind.BOT, None, seat.temperament)
    return Holder(Rating.Kind.MODEL, None, seat.model)


def _added(total: dict[str, Any], seats: Iterable[Seat]) -> dict[str, Any]:
    total = dict(total)
    for seat in seats:
        for habit, (times, chances) in (seat.conduct or {}).items():
            times_before, chances_before = total.get(habit, (0, 0))
            total[habit] = (times_before + times, chances_before + chances)
    return total
