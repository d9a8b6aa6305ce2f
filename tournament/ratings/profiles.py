"""A coach's past, or a house agent's, as one reader may see it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Final, NamedTuple

from django.db.models import Count, Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery, Sum
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property

from arena.statistics import Habit, Rate
from tournament.accounts.models import User
from tournament.coaching.red_lines import red_lines_of
from tournament.ratings.models import Rating, RatingChange
from tournament.tables.models import Currency, Phase, Seat, Tournament

# The chart, and how a coach coaches, go back this many tables.
RECENT: Final = 50


class Trait(NamedTuple):
    habit: Habit
    own: Rate
    # Of every seat that has finished a table of the game.
    field: Rate


class Career(NamedTuple):
    """A coach's or a house agent's results in one game."""

    rating: Rating
    rank: int
    # Oldest first.
    changes: list[RatingChange]
    style: list[Trait]


@dataclass(frozen=True)
class Outing:
    """One finished table. What the reader may not know of it is None."""

    game_name: str
    game_title: str
    ended_at: datetime | None
    table: Tournament | None
    agent: str | None
    place: int | None
    seat_count: int
    change: RatingChange
    currency: str
    prize_cents: int | None
    conduct: dict[str, Rate] | None


class Use(NamedTuple):
    name: str
    tables: int


class Manner(NamedTuple):
    """How a coach coaches."""

    tables: int
    messages: int
    # The commonest first.
    red_lines: list[Use]
    temperaments: list[Use]


class Profile:
    def __init__(self, subject: User | Rating, reader_id: int | None) -> None:
        """`subject` is a coach, or any one of a house agent's ratings."""
        if isinstance(subject, User):
            self.coach: User | None = subject
            self.kind, self.name = Rating.Kind.COACH, subject.username
            self._whose = Q(coach=subject)
        else:
            self.coach = None
            self.kind, self.name = Rating.Kind(subject.kind), subject.name
            self._whose = Q(coach=None, kind=subject.kind, name=subject.name)
        self.is_own = self.coach is not None and self.coach.pk == reader_id

    @cached_property
    def careers(self) -> list[Career]:
        """The most played first."""
        latest = Q(pk__in=())
        for rating, _ in self._ranked:
            rated = self._changes.filter(rating=rating, is_practice=False)
            latest |= Q(pk__in=rated.values("pk")[:RECENT])
        changes = defaultdict(list)
        for change in RatingChange.objects.filter(latest).order_by("pk"):
            changes[change.rating_id].append(change)
        return [
            Career(rating, rank, changes[rating.pk], _style(rating))
            for rating, rank in self._ranked
        ]

    @property
    def history(self) -> QuerySet[RatingChange]:
        """Newest first. Show a row only through `outing`."""
        changes = self._changes.filter(rating__in=[rating for rating, _ in self._ranked])
        unread = ("seat__notes", "tournament__standings")
        return changes.select_related("seat", "tournament").defer(*unread)

    def outing(self, change: RatingChange) -> Outing:
        table, seat = change.tournament, change.seat
        is_shown = self.is_own or not table.invitation
        shows_prize = self.is_own or (is_shown and not table.is_real_money)
        conduct = {habit: Rate(*rate) for habit, rate in (seat.conduct or {}).items()}
        return Outing(
            game_name=table.game_name,
            game_title=table.game_title,
            ended_at=table.ended_at,
            table=table if is_shown else None,
            agent=seat.name if is_shown else None,
            place=seat.place,
            seat_count=table.seat_count,
            change=change,
            currency=table.currency,
            prize_cents=change.prize_cents if shows_prize else None,
            conduct=conduct if is_shown else None,
        )

    @property
    def play_cents(self) -> int:
        return sum(rating.play_cents for rating, _ in self._ranked)

    @cached_property
    def real_cents(self) -> int | None:
        if not self.is_own:
            return None
        seats = Seat.objects.filter(coach=self.coach, tournament__currency=Currency.REAL)
        cents: int = seats.aggregate(cents=Sum("prize_cents", default=0))["cents"]
        return cents

    @cached_property
    def manner(self) -> Manner | None:
        """To others, only from the public tables whose coaching was published."""
        if self.coach is None:
            return None
        seats = Seat.objects.filter(coach=self.coach, tournament__phase=Phase.FINISHED)
        seats = seats.filter(tournament__heat_seats=None)
        if not self.is_own:
            seats = seats.filter(shares_coaching=True, name_hidden=False, tournament__invitation="")
            seats = seats.exclude(tournament__cup__phase=Phase.HEATS)
        recent = list(
            Seat.objects.filter(pk__in=seats.order_by("-pk").values("pk")[:RECENT])
            .annotate(sent=Count("messages"))
            .select_related("tournament")
            .only("red_lines", "temperament", "tournament__game_name", "tournament__rules_version")
            .order_by("-pk")
        )
        if not recent:
            return None
        lines = _uses(label for seat in recent for label in _kinds_of_red_line(seat))
        # Temperaments stay private even when coaching is published.
        bots = _uses(seat.temperament for seat in recent if seat.temperament and self.is_own)
        return Manner(len(recent), sum(seat.sent for seat in recent), lines, bots)

    @property
    def _changes(self) -> QuerySet[RatingChange]:
        changes = RatingChange.objects.order_by("-id")
        return changes if self.is_own else changes.filter(seat__name_hidden=False)

    @cached_property
    def _ranked(self) -> list[tuple[Rating, int]]:
        above = Rating.objects.filter(ladder=OuterRef("ladder"), points__gt=OuterRef("points"))
        count = Func("pk", function="COUNT", output_field=IntegerField())
        ratings = Rating.objects.filter(self._whose).select_related("ladder")
        ranked = ratings.annotate(above=Subquery(above.values(count=count)))
        return [(rating, rating.above + 1) for rating in ranked.order_by("-tournaments", "pk")]


def access_coach(username: str, reader_id: int | None) -> User:
    """A stranger can find an account only once some table has shown its name."""
    # PostgreSQL can't be asked for a NUL.
    if not username.isprintable():
        raise Http404
    shown = Exists(Seat.objects.named().filter(coach=OuterRef("pk")))
    coaches = User.objects.filter(Q(shown) | Q(pk=reader_id))
    # The exact spelling is tried first, since only that lookup has an index.
    for spelling in (Q(username=username), Q(username__iexact=username.strip())):
        if coach := coaches.filter(spelling).first():
            return coach
    raise Http404


def access_house_agent(house_id: int) -> Rating:
    return get_object_or_404(Rating, pk=house_id, coach=None)


def _style(rating: Rating) -> list[Trait]:
    tallies = (rating.conduct, rating.ladder.conduct)
    return [
        Trait(habit, *(Rate(*tally.get(habit.name, (0, 0))) for tally in tallies))
        for habit in rating.ladder.game.habits
    ]


def _uses(names: Iterable[str]) -> list[Use]:
    return [Use(*use) for use in Counter(names).most_common()]


def _kinds_of_red_line(seat: Seat) -> list[str]:
    if not seat.tournament.has_its_game:
        return []
    kinds = seat.tournament.game.red_lines.kinds
    return sorted({kinds[line.kind].label for line in red_lines_of(seat)})
