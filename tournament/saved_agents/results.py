"""How saved agents have done. Practice and open tables never count."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from django.db.models import Avg, Count, Q, QuerySet

from arena.game import AnyGame
from arena.statistics import Habit, Rate
from arena.text import counted
from tournament.saved_agents.access import finished_seats, public_seats
from tournament.saved_agents.models import AgentVersion, SavedAgent
from tournament.tables.locking import LockedTable
from tournament.tables.models import Seat
from tournament.tables.uninstalled import stored_game

# An agent's habits are counted over this many of its latest tables.
RECENT: Final = 50


class Results(NamedTuple):
    """In one game."""

    game: AnyGame
    tables: int
    wins: int
    average_place: float


class HabitRate(NamedTuple):
    habit: Habit
    rate: Rate


@dataclass(frozen=True)
class PublicRecord:
    results: Results
    habits: list[HabitRate]

    def __str__(self) -> str:
        _, tables, wins, place = self.results
        habits = (
            f"{habit.label.lower()} {rate.times / rate.chances:.0%} {habit.basis}"
            for habit, rate in self.habits
            if rate.times
        )
        placed = f"won {wins} of {counted(tables, 'table')}, average place {place:.1f}"
        return f"Earlier: {'; '.join([placed, *habits])}."


def results_by_version(versions: Iterable[AgentVersion]) -> dict[int, list[Results]]:
    """By the version's id, for its owner: tables by invitation count too."""
    results = defaultdict(list)
    seats = finished_seats().filter(agent_version__in=list(versions))
    for version, game_name, *figures in _added_up(seats, "agent_version"):
        results[version].append(Results(stored_game(game_name), *figures))
    return results


def public_history(agent: SavedAgent | int) -> QuerySet[Seat]:
    """Newest first. A table that hides its name is left out, though it counts in the record."""
    seats = _played_by(agent).filter(name_hidden=False)
    return seats.select_related("tournament").defer("notes", "tournament__standings")


def public_records(agent: SavedAgent | int, game_name: str = "") -> list[PublicRecord]:
    """For each game that it has played, or for that one."""
    seats = _played_by(agent)
    seats = seats.filter(tournament__game_name=game_name) if game_name else seats
    records = []
    for name, *figures in _added_up(seats):
        recent = seats.filter(tournament__game_name=name).values_list("conduct", flat=True)
        habits = _habits(stored_game(name), list(recent[:RECENT]))
        records.append(PublicRecord(Results(stored_game(name), *figures), habits))
    return records


def note_earlier_records(table: LockedTable) -> None:
    """At the start, so that a dossier doesn't change as other tables end."""
    for seat, agent in table.seats.exclude(saved_agent=None).values_list("pk", "saved_agent"):
        for record in public_records(agent, table.game_name):
            table.seats.filter(pk=seat).update(earlier_record=str(record))


def _played_by(agent: SavedAgent | int) -> QuerySet[Seat]:
    return public_seats().filter(agent_version__agent=agent).order_by("-id")


def _added_up(seats: QuerySet[Seat], *by: str) -> Iterable[tuple[Any, ...]]:
    """Rows of the fields in `by`, the game's name, and then the figures of `Results`."""
    groups = seats.values_list(*by, "tournament__game_name").order_by("tournament__game_name")
    wins = Count("pk", filter=Q(place=1))
    return groups.annotate(tables=Count("pk"), wins=wins, average_place=Avg("place"))


def _habits(game: AnyGame, conducts: Sequence[Any]) -> list[HabitRate]:
    habits = []
    for habit in game.habits:
        rates = [Rate(*conduct.get(habit.name, (0, 0))) for conduct in conducts if conduct]
        total = Rate(sum(rate.times for rate in rates), sum(rate.chances for rate in rates))
        habits.append(HabitRate(habit, total))
    return habits
