"""What anyone may know about a table."""

from dataclasses import dataclass, field

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from arena.chain import digest_of
from tournament.accounts.models import User
from tournament.nights.models import Window
from tournament.tables.matches import current_window
from tournament.tables.models import Act, Seat, Tournament
from tournament.tables.organizers import run_by


@dataclass(frozen=True)
class Overview:
    table: Tournament
    seats: list[Seat]
    # Waiting for their payments.
    held: list[Seat]
    # First come first.
    waiting: list[Seat]
    window: Window | None
    # The ids of the seats whose moves the open window is waiting for. Empty if roles are hidden.
    thinking: frozenset[int]
    # Newest first.
    acts: list[Act]
    # Public parts of the table's pages, drawn once for all the readers who share this overview.
    drawn: dict[object, str] = field(default_factory=dict, compare=False)

    @property
    def entries(self) -> int:
        return sum(seat.coach_id is not None for seat in self.seats)

    @property
    def is_full(self) -> bool:
        return self.entries + len(self.held) >= self.table.coach_seats

    @property
    def window_is_later(self) -> bool:
        return self.window is not None and self.window.opens_at > timezone.now()

    @property
    def chairs(self) -> list[bool]:
        """Whether each of the coaches' seats is taken."""
        return [number < self.entries for number in range(self.table.coach_seats)]

    @property
    def coaches_in(self) -> list[Seat]:
        left = (seat for seat in self.seats if not (seat.out or seat.disqualified))
        resting = self.table.resting
        return [seat for seat in left if seat.coach_id and seat.name not in resting]

    @property
    def ready(self) -> int:
        return sum(seat.ready_for == self.table.night for seat in self.coaches_in)

    def seat_of(self, user_id: int | None) -> Seat | None:
        """None for a coach who is disqualified, and so is a spectator."""
        seats = (seat for seat in (*self.seats, *self.held, *self.waiting) if not seat.disqualified)
        return next((seat for seat in seats if user_id and seat.coach_id == user_id), None)

    def stamp(self, *more: object) -> str:
        """A digest that changes when the page would. Only public facts go into it."""
        table = self.table
        clock = (table.phase, table.night, table.deadline, table.paused_at, table.pause_reason)
        coaches = (self.entries, len(self.held), len(self.waiting), self.ready)
        window = (self.window and self.window.number, self.window_is_later)
        return stamp_of(clock, coaches, window, len(self.acts), more)


def stamp_of(*facts: object) -> str:
    """A short digest of what a page shows, by which its poll can tell that nothing has changed."""
    return digest_of(repr(facts))[:12]


def overview(table: Tournament) -> Overview:
    taken = entered_seats(table).select_related("coach")
    for seat in taken:
        seat.tournament = table
    seats = [seat for seat in taken if seat.state == Seat.State.SEATED]
    held = [seat for seat in taken if seat.state == Seat.State.HELD]
    waiting = [seat for seat in taken if seat.state == Seat.State.WAITING]
    window = current_window(table)
    thinking = frozenset[int]()
    if window and window.opens_at <= timezone.now() and not table.hides_roles:
        moved = set(window.decisions.values_list("seat_id", flat=True))
        thinking = frozenset(seat.pk for seat in seats if seat.name in window.actors) - moved
    acts = list(table.acts.order_by("-id"))
    return Overview(table, seats, held, waiting, window, thinking, acts)


def listed_tables() -> QuerySet[Tournament]:
    """Heats are found through their cups."""
    return listed_tournaments().filter(heat_seats=None)


def listed_tournaments() -> QuerySet[Tournament]:
    return counted_tables().filter(invitation="", cup=None)


def counted_tables() -> QuerySet[Tournament]:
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
    seats = Seat.in_any_state.filter(coach=coach, state__in=Seat.ENTERED)
    return seats.select_related("tournament").order_by("-id")


def tables_of(organizer: User) -> QuerySet[Tournament]:
    return counted_tables().filter(run_by(organizer.pk), cup=None)


def taken_seats(table: Tournament) -> QuerySet[Seat]:
    """Seats that are paid for, and those that are only held."""
    return Seat.in_any_state.filter(tournament=table, state__in=Seat.TAKEN)


def entered_seats(table: Tournament) -> QuerySet[Seat]:
    """Those that are taken, and the waiting list."""
    return Seat.in_any_state.filter(tournament=table, state__in=Seat.ENTERED)


def latest_seat(coach: User, table_id: int) -> Seat | None:
    """The coach's latest seat at the table, in whatever state."""
    seats = Seat.in_any_state.filter(tournament_id=table_id, coach=coach)
    return seats.select_related("tournament", "payment", "payout").last()


def was_removed(coach: User, table_id: int) -> bool:
    seats = Seat.in_any_state.filter(tournament_id=table_id, coach=coach)
    return seats.filter(state=Seat.State.REMOVED).exists()


def live_seat_in_series(coach: User, table: Tournament) -> Seat | None:
    """A coach has only one live seat in a series, or one account could open table after table."""
    live = Seat.in_any_state.filter(
        coach=coach, state__in=Seat.TAKEN, out=False, tournament__ended_at=None
    )
    return live.filter(tournament__series=table.series_id).first() if table.series_id else None
