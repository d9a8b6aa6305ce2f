"""A match as one reader may see it: its nights, its leaderboard and its totals, from one query."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from arena import codec
from arena.debrief import Finding
from arena.events import Event, visible
from arena.ranking import Standing
from tournament.models import Phase, Seat, Tournament, Window
from tournament.selectors.veils import Veil


@dataclass(frozen=True)
class Night:
    number: int
    events: list[Event]
    # False while it is being played.
    over: bool
    recap: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class Row:
    standing: Standing
    seat: Seat
    # The seat's, from 1.
    number: int
    # Places gained since the dawn before.
    movement: int = 0
    sums: Sequence[str] = ()
    # Before the latest dawn.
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

    def events_of(self, window: Window) -> list[Event]:
        events = codec.load_events(self.table.game, self.veil.stored(window.events))
        return visible(events, self._reader, over=self._unsealed)

    @cached_property
    def nights(self) -> list[Night]:
        """Newest first."""
        nights, public = [], []
        dawned = {window.night for window in self._dawns}
        for number, windows in groupby(self.windows, key=lambda window: window.night):
            events = [event for window in windows for event in self.events_of(window)]
            public += visible(events, None)
            recap = self.table.game.recap(public) if number in dawned else []
            nights.append(Night(number, events, number in dawned, recap))
        return nights[::-1]

    @cached_property
    def rows(self) -> list[Row]:
        dawned = [night for night in reversed(self.nights) if night.over]
        public = [event for night in dawned for event in visible(night.events, None)]
        sums = self.table.game.sums(self.table.game_options, public)
        before = {row.standing.player: row.standing.place for row in self.rows_before}
        stored = self.table.standings if self._steps is None else self.windows[-1].standings
        gone = {row.standing.player for row in self.rows_before if row.standing.out}
        rows = []
        for row in self._rows(stored):
            player, place = row.standing.player, row.standing.place
            movement = was - place if place and (was := before.get(player)) else 0
            rows.append(
                replace(row, movement=movement, sums=sums.get(player, ()), was_out=player in gone)
            )
        return rows

    @cached_property
    def rows_before(self) -> list[Row]:
        """As they stood when the latest night to have dawned began."""
        if not self._dawns:
            return []
        earlier = [w for w in self.windows if w.night == self._dawns[-1].night]
        return self._rows(earlier[0].standings if len(earlier) > 1 else [])

    @cached_property
    def totals(self) -> dict[str, list[int]]:
        """Each player's score at each dawn that they played up to. Best first."""
        totals: dict[str, list[int]] = {row.standing.player: [] for row in self.rows}
        out: set[str] = set()
        for dawn in self._dawns:
            for standing in (row.standing for row in self._rows(dawn.standings)):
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

    def _rows(self, stored: list[object]) -> list[Row]:
        seats = {self.veil.name(seat.name): (seat, n) for n, seat in enumerate(self.seats, start=1)}
        standings = (codec.load(Standing, row) for row in self.veil.stored(stored))
        return [Row(standing, *seats[standing.player]) for standing in standings]
