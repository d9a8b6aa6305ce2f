"""What anyone may know about a table."""

from dataclasses import dataclass
from hashlib import sha256

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from arena.ranking import Standing
from tournament.models import Seat, Tournament, User, Window
from tournament.selectors.matches import current_window, standings_of


@dataclass(frozen=True)
class Overview:
    table: Tournament
    seats: list[Seat]
    window: Window | None

    @property
    def entries(self) -> int:
        return sum(seat.coach_id is not None for seat in self.seats)

    @property
    def is_full(self) -> bool:
        return self.entries >= self.table.coach_seats

    @property
    def coaches_in(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.coach_id and not seat.out]

    @property
    def ready(self) -> int:
        return sum(seat.ready_for == self.table.night for seat in self.coaches_in)

    @property
    def winners(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.place == 1]

    @property
    def leaderboard(self) -> list[tuple[Standing, Seat]]:
        seats = {seat.name: seat for seat in self.seats}
        return [(row, seats[row.player]) for row in standings_of(self.table)]

    def stamp(self, *more: object) -> str:
        """Changes when the page would. It is made of public facts, so it can betray nothing."""
        table = self.table
        facts = (
            *(table.phase, table.night, table.deadline, table.paused_at, table.pause_reason),
            *(self.entries, self.ready, self.window and self.window.number, *more),
        )
        return sha256(repr(facts).encode()).hexdigest()[:16]


def overview(table: Tournament) -> Overview:
    seats = table.seats.select_related("coach").defer("memory", "notes")
    return Overview(table, list(seats), current_window(table))


def listed_tables() -> QuerySet[Tournament]:
    """Newest first, each with its number of `entries`."""
    entries = (
        Seat.objects.filter(tournament=OuterRef("pk"), coach__isnull=False)
        .order_by()
        .values("tournament")
        .annotate(count=Count("pk"))
        .values("count")
    )
    return Tournament.objects.annotate(entries=Coalesce(Subquery(entries), 0)).order_by("-id")


def seats_of(coach: User) -> QuerySet[Seat]:
    return coach.seats.select_related("tournament").defer("memory").order_by("-id")
