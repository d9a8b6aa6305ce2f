"""A match's past: its opening, its closed windows, and what each player remembers of them.

It holds every secret. To show any of it to a person, go through `visibility`.

A closed window never changes, so each process keeps the histories that it used last, and reads only
the windows that have closed since. A link of the chain is a hash of the seed, the players and every
move up to it. So a kept window whose link is the table's is that table's own, whatever has been
restored or rolled back meanwhile.
"""

import json
import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Final, Self, TypeVar, cast

from cachetools import LRUCache
from django.db.models import TextField
from django.db.models.functions import Cast

from arena import codec
from arena.events import Event
from arena.game import AnyGame
from arena.memory import Memory
from arena.ranking import Standing
from arena.talk import Said
from tournament.nights.models import Window
from tournament.tables.models import Match, Tournament
from tournament.tables.redaction import Redaction

T = TypeVar("T")

# For each process, in characters of stored events. Parsed, each takes under three bytes.
MOST_KEPT: Final = 64_000_000


@dataclass(frozen=True, slots=True)
class ClosedWindow:
    number: int
    night: int
    round: int
    name: str
    title: str
    ends_night: bool
    link: str
    unfiltered_events: tuple[Event, ...]
    # The events without the talk, which is most of a match and which no scene needs.
    unfiltered_deeds: tuple[Event, ...]
    # The standings just after this window closed.
    standings: tuple[Standing, ...]
    # The size of the match's stored events up to here, in characters.
    size_so_far: int
    _worked_out: dict[str, object] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return f"Night {self.night}, {self.title}"

    @classmethod
    def of_a_rehearsal(cls, night: int, told: tuple[Event, ...], *, is_over: bool) -> Self:
        """Its whole night as one window, of events that were filtered before they were stored."""
        return cls(
            number=0,
            night=night,
            round=0,
            name="",
            title="",
            ends_night=is_over,
            link="",
            unfiltered_events=told,
            unfiltered_deeds=told,
            standings=(),
            size_so_far=0,
        )

    @property
    def is_eventful(self) -> bool:
        """Whether it changed the table, and was more than talk."""
        return not all(event.fleeting for event in self.unfiltered_events)

    def once(self, name: str, work_out: Callable[[], T]) -> T:
        """Cache a value that depends only on the match up to here, and not on the reader."""
        if name not in self._worked_out:
            self._worked_out[name] = work_out()
        return cast(T, self._worked_out[name])


@dataclass(frozen=True)
class History:
    """Threads share a history and its events, so change nothing in them."""

    unfiltered_opening: tuple[Event, ...]
    windows: tuple[ClosedWindow, ...] = ()
    # By player: a memory, and how many of the windows it has heard.
    _memories: dict[str, tuple[Memory, int]] = field(default_factory=dict, compare=False)

    def memory_of(self, player: str) -> Memory:
        """The player's memory after the last closed window."""
        known = self._memories.get(player)
        memory, heard = known or (Memory().after(0, self.unfiltered_opening, player), 0)
        for window in self.windows[heard:]:
            memory = memory.after(window.night, window.unfiltered_events, player)
        self._memories[player] = memory, len(self.windows)
        return memory

    def unfiltered_events_through(self, night: int) -> list[Event]:
        """From the start to the end of that night."""
        played = (window.unfiltered_events for window in self.windows if window.night <= night)
        return [event for events in (self.unfiltered_opening, *played) for event in events]

    def followed_by(self, windows: Iterable[ClosedWindow]) -> "History":
        return replace(self, windows=(*self.windows, *windows), _memories=self._memories.copy())

    def up_to(self, link: str) -> "History | None":
        """The history when that link was the latest. None if it has no such link."""
        if self.windows and self.windows[-1].link == link:
            return self
        for window in reversed(self.windows):
            if window.link == link:
                return History(self.unfiltered_opening, self.windows[: window.number + 1])
        return None


_kept: LRUCache[Hashable, History] = LRUCache(MOST_KEPT, lambda kept: kept.windows[-1].size_so_far)
_lock: Final = threading.Lock()


def unfiltered_history(table: Tournament, redaction: Redaction | None = None) -> History:
    """As it was when `table` was read, so that it agrees with that row's phase and standings.

    With a `redaction`, it is without what the organizer has hidden.
    """
    redaction = redaction if redaction and redaction.hidden else None
    if table.head == table.commitment:
        return History(_events(table.game, table.match.opening, redaction))
    key = (table.pk, redaction.hidden) if redaction else table.pk
    with _lock:
        kept = _kept.get(key)
    if kept and (history := kept.up_to(table.head)):
        return history
    latest = (kept and _read_on(table, redaction, kept)) or _read_whole(table, redaction)
    if latest.windows and latest.windows[-1].size_so_far <= MOST_KEPT:
        with _lock:
            _kept[key] = latest
    return latest.up_to(table.head) or latest


def load_standings(stored: Iterable[object]) -> tuple[Standing, ...]:
    return tuple(codec.load(Standing, row) for row in stored)


def _read_whole(table: Tournament, redaction: Redaction | None) -> History:
    windows = _parsed(table.game, _closed_rows(table, first=0), redaction, None)
    opening = Match.objects.values_list("opening", flat=True).get(pk=table.pk)
    return History(_events(table.game, opening, redaction), windows)


def _read_on(table: Tournament, redaction: Redaction | None, kept: History) -> History | None:
    """None if the database no longer holds the last window that was kept."""
    last = kept.windows[-1]
    rows = _closed_rows(table, first=last.number)
    if not rows or rows[0]["link"] != last.link:
        return None
    return kept.followed_by(_parsed(table.game, rows[1:], redaction, last))


def _events(game: AnyGame, stored: list[Any], redaction: Redaction | None) -> tuple[Event, ...]:
    return codec.load_events(game, redaction.stored(stored) if redaction else stored)


def _closed_rows(table: Tournament, *, first: int) -> list[dict[str, Any]]:
    closed = Window.objects.filter(tournament=table.pk, number__gte=first, closed_at__isnull=False)
    plain = ("number", "night", "round", "name", "title", "ends_night", "link", "standings")
    return [dict(row) for row in closed.values(*plain, text=Cast("events", TextField()))]


def _parsed(
    game: AnyGame,
    rows: Iterable[dict[str, Any]],
    redaction: Redaction | None,
    last: ClosedWindow | None,
) -> tuple[ClosedWindow, ...]:
    windows = []
    for row in rows:
        text, stored = row.pop("text"), row.pop("standings")
        events = _events(game, json.loads(text), redaction)
        standings = load_standings(redaction.stored(stored) if redaction else stored)
        last = ClosedWindow(
            **row,
            unfiltered_events=events,
            unfiltered_deeds=tuple(event for event in events if type(event) is not Said),
            # Most windows leave them as they were, and one copy is enough.
            standings=last.standings if last and last.standings == standings else standings,
            size_so_far=len(text) + (last.size_so_far if last else 0),
        )
        windows.append(last)
    return tuple(windows)
