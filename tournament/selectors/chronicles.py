"""A match as one reader may see it: its nights, its leaderboard and its totals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from arena import codec
from arena.debrief import Finding
from arena.events import Event, visible
from arena.game import Terms
from arena.ranking import Standing
from arena.referee import Referee
from tournament.models import Phase, Seat, Tournament, Window
from tournament.selectors.veils import Veil


@dataclass(frozen=True)
class Night:
    number: int
    events: list[Event]
    # False while it is being played.
    over: bool
    terms: Terms
    # The reader's events before it, from the start, in runs that later nights share.
    earlier: Sequence[Sequence[Event]]

    @property
    def history(self) -> list[Event]:
        """From the start of the match to the end of this night."""
        return [event for events in (*self.earlier, self.events) for event in events]

    @cached_property
    def recap(self) -> list[Finding]:
        return self.terms.game.recap(visible(self.history, None)) if self.over else []

    @cached_property
    def scene(self) -> object:
        return self.terms.game.scene(self.terms, self.history)


@dataclass(frozen=True)
class Row:
    standing: Standing
    seat: Seat
    # The seat's, from 1.
    number: int
    # Places gained since the dawn before.
    movement: int = 0
    sums: Sequence[str] = ()
    # By the dawn before.
    was_out: bool = False


class Chronicle:
    def __init__(
        self,
        table: Tournament,
        seats: Sequence[Seat],
        *,
        reader: Seat | None = None,
        veil: Veil | None = None,
        unsealed: bool | None = None,
        steps: int | None = None,
    ) -> None:
        """With no `reader` it is a spectator's. `steps` stops it after so many windows."""
        self.table = table
        self.seats = seats
        self.veil = veil or Veil(table, seats, names=reader is None)
        self._reader = self.veil.name(reader.name) if reader else None
        self._unsealed = table.phase == Phase.FINISHED and unsealed is not False
        self._steps = steps

    @cached_property
    def all_windows(self) -> list[Window]:
        return list(self.table.windows.all())

    @property
    def windows(self) -> list[Window]:
        return self.all_windows[: self._steps]

    @cached_property
    def terms(self) -> Terms:
        players = tuple(self.veil.name(seat.name) for seat in self.seats)
        return Terms(self.table.game, players, self.table.game_options)

    @cached_property
    def opening(self) -> list[Event]:
        return self._read(self.table.match.opening)

    def events_of(self, window: Window) -> list[Event]:
        return self._read(window.events)

    @cached_property
    def nights(self) -> list[Night]:
        """Newest first."""
        nights: list[Night] = []
        dawned = {window.night for window in self._dawns}
        for number, windows in groupby(self.windows, key=lambda window: window.night):
            events = [event for window in windows for event in self.events_of(window)]
            earlier = (self.opening, *(night.events for night in nights))
            nights.append(Night(number, events, number in dawned, self.terms, earlier))
        return nights[::-1]

    @property
    def scene(self) -> object:
        return self.nights[0].scene if self.nights else self._opening_scene

    @cached_property
    def rows(self) -> list[Row]:
        if not self._standings:
            return []
        dawned = next((night.history for night in self.nights if night.over), self.opening)
        sums = self.table.game.sums(self.table.game_options, visible(dawned, None))
        before = {row.seat: row.standing for row in self.rows_before}
        rows = []
        for row in self._rows(self._standings):
            now, was = row.standing, before[row.seat]
            lines = sums.get(now.player, [])
            if lines and self.has_moved_since_dawn and now.score != was.score:
                lines = [*lines, f"Tonight so far: {now.score - was.score:+,}"]
            movement = was.place - now.place if was.place and now.place else 0
            rows.append(replace(row, movement=movement, sums=lines, was_out=was.out))
        return rows

    @cached_property
    def rows_before(self) -> list[Row]:
        """At the dawn before the standings last changed."""
        if not self._standings:
            return []
        dawns = self._dawns if self.has_moved_since_dawn else self._dawns[:-1]
        return self._rows(dawns[-1].standings if dawns else self._opening_standings)

    @cached_property
    def has_moved_since_dawn(self) -> bool:
        at_dawn = self._dawns[-1].standings if self._dawns else self._opening_standings
        return self._rows(at_dawn) != self._rows(self._standings)

    @cached_property
    def totals(self) -> dict[str, list[int]]:
        """Each player's score at the start and at each dawn that they played up to. Best first."""
        totals: dict[str, list[int]] = {row.standing.player: [] for row in self.rows}
        out: set[str] = set()
        for stored in (self._opening_standings, *(dawn.standings for dawn in self._dawns)):
            for standing in (row.standing for row in self._rows(stored)):
                if standing.player not in out:
                    totals[standing.player].append(standing.score)
                if standing.out:
                    out.add(standing.player)
        return totals

    @property
    def winners(self) -> list[Row]:
        return [row for row in self.rows if row.seat.place == 1]

    @cached_property
    def _dawns(self) -> list[Window]:
        last = self.all_windows[-1] if self.table.phase == Phase.FINISHED else None
        return [w for w in self.windows if w.closed_at and (w.ends_night or w is last)]

    @property
    def _standings(self) -> list[object]:
        stored: list[object] = (
            self.table.standings if self._steps is None else self.windows[-1].standings
        )
        return stored

    @cached_property
    def _opening_standings(self) -> list[object]:
        terms = replace(self.terms, players=tuple(seat.name for seat in self.seats))
        referee, _ = Referee.start(terms, self.table.match.seed)
        return [codec.dump(row) for row in referee.standings()]

    @cached_property
    def _opening_scene(self) -> object:
        return self.table.game.scene(self.terms, self.opening)

    def _read(self, stored: list[object]) -> list[Event]:
        events = codec.load_events(self.table.game, self.veil.stored(stored))
        return visible(events, self._reader, over=self._unsealed)

    def _rows(self, stored: list[object]) -> list[Row]:
        seats = {self.veil.name(seat.name): (seat, n) for n, seat in enumerate(self.seats, start=1)}
        standings = (codec.load(Standing, row) for row in self.veil.stored(stored))
        return [Row(standing, *seats[standing.player]) for standing in standings]
