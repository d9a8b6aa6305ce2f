"""A season as it stands: its rounds, everyone's points, and its calendar."""

from collections import defaultdict
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property

from tournament.seasons.models import Season
from tournament.tables.models import Phase, Seat, Tournament
from tournament.watching.schedule import Deadline, as_ical, event_for, events_of
from tournament.web.routes import absolute


class Round(NamedTuple):
    number: int
    starts_at: datetime
    # None until it opens.
    table: Tournament | None


class SeasonStanding(NamedTuple):
    # Coaches who are level on points, and then on every place, share one.
    rank: int
    coach: str
    points: int
    played: int
    wins: int


class SeasonSoFar:
    def __init__(self, season: Season) -> None:
        self.season = season

    @cached_property
    def rounds(self) -> list[Round]:
        fixtures = self.season.fixtures.select_related("tournament")
        tables = {one.number: one.tournament for one in fixtures.defer("tournament__standings")}
        rounds = []
        for number in range(1, self.season.rounds + 1):
            table = tables.get(number)
            moved = table.deadline if table and table.phase == Phase.OPEN else None
            rounds.append(Round(number, moved or self.season.start_of(number), table))
        return rounds

    @property
    def is_over(self) -> bool:
        return all(one.table and one.table.is_over for one in self.rounds)

    @cached_property
    def standings(self) -> list[SeasonStanding]:
        """Best first. A seat that was disqualified scores nothing."""
        season, places = self.season, defaultdict(list)
        seats = Seat.objects.filter(tournament__fixture__season=season, place__isnull=False)
        played = seats.filter(coach__isnull=False, disqualified="")
        for coach, place in played.order_by("place").values_list("coach__username", "place"):
            assert place
            places[coach].append(place)
        scale, hidden = dict(enumerate(season.points, start=1)), _hidden_coaches(seats)

        def points(coach: str) -> int:
            return sum(scale.get(place, 0) for place in places[coach][: season.best])

        def order(coach: str) -> tuple[int, list[float]]:
            # More first places come ahead, and then more seconds.
            return -points(coach), [*places[coach], float("inf")]

        standings: list[SeasonStanding] = []
        for _, level in groupby(sorted(sorted(places), key=order), key=order):
            rank = len(standings) + 1
            for coach in level:
                name, own = Seat.HIDDEN_COACH if coach in hidden else coach, places[coach]
                standings.append(SeasonStanding(rank, name, points(coach), len(own), own.count(1)))
        return standings

    @property
    def champions(self) -> list[str]:
        """Empty until every round has ended."""
        return [row.coach for row in self.standings if row.rank == 1] if self.is_over else []

    def calendar(self) -> bytes:
        """Each round's start, and the dusks and dawns of those in play."""
        season, events = self.season, []
        address = absolute(season.get_absolute_url())
        for number, starts_at, table in self.rounds:
            if not (table and table.phase == Phase.CANCELLED):
                start = Deadline(f"round-{number}", f"Round {number} starts", starts_at)
                events.append(event_for(start, season.name, address, season.created_at))
            if table and table.phase != Phase.OPEN:
                events += events_of(table)
        return as_ical(events)


def listed_seasons() -> QuerySet[Season]:
    return Season.objects.filter(pattern__invitation="")


def access_season(season_id: int) -> SeasonSoFar:
    """Like a table by invitation, it is unlisted and no secret, so a calendar can fetch it."""
    return SeasonSoFar(get_object_or_404(Season.objects.select_related("club"), pk=season_id))


def _hidden_coaches(seats: QuerySet[Seat]) -> set[str]:
    """Points would tie a hidden name to its coach. In a cup, a name is hidden at a heat."""
    hidden = seats.filter(Q(name_hidden=True) | Q(heat_seats__name_hidden=True))
    return set(hidden.values_list("coach__username", flat=True))
