"""A match as one reader may see it: its nights, its leaderboard and its totals."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Final

from django.utils.functional import cached_property

from arena import codec
from arena.debrief import Finding, findings
from arena.events import Event, told_plainly
from arena.game import AnyGame, Terms
from arena.moments import Dawn, Moment, short_cut, victory
from arena.ranking import Standing
from arena.referee import Referee
from arena.talk import Said
from arena.text import listed
from tournament.tables.history import ClosedWindow
from tournament.tables.models import Phase, Seat
from tournament.tables.visibility import Viewpoint, public_only

MOST_LEADERS: Final = 3


def with_the_talk(events: Iterable[Event], game: AnyGame) -> list[Event]:
    """The players' messages, and the game's notices that belong among them."""
    kinds = game.told_with_talk.split()
    return [event for event in events if isinstance(event, Said) or event.kind in kinds]


@dataclass(frozen=True)
class Night:
    """A night as one reader saw it. Nothing is worked out until it is asked for."""

    number: int
    # False while it is being played.
    over: bool
    terms: Terms
    viewpoint: Viewpoint
    # What the reader saw before the first of these windows.
    opening: Sequence[Event]
    earlier: Sequence[ClosedWindow]
    windows: Sequence[ClosedWindow]

    @cached_property
    def events(self) -> list[Event]:
        return self.viewpoint.events_in(*self.windows)

    @property
    def talk(self) -> list[tuple[int, Callable[[], list[Event]]]]:
        """Each window's number, and what gives its events."""
        return [(one.number, partial(self.talk_in, one)) for one in self.windows]

    def talk_in(self, window: ClosedWindow) -> list[Event]:
        return with_the_talk(self.viewpoint.events_in(window), self.terms.game)

    @property
    def is_silent(self) -> bool:
        told = (event for window in self.windows for event in self.viewpoint.events_in(window))
        return not any(isinstance(event, Said) for event in told)

    @property
    def history(self) -> list[Event]:
        """From the start of the match to the end of this night."""
        return [*self.opening, *self.viewpoint.events_in(*self.earlier, *self.windows)]

    @cached_property
    def recap(self) -> list[Finding]:
        if not self.over:
            return []
        recap = self.terms.game.recap
        return self.windows[-1].once("recap", lambda: recap(public_only(self.history)))

    @property
    def recap_after_verdict(self) -> list[Finding]:
        told = {self.terms.game.verdict(self.scene)}
        if self.scene is None:
            # The plain page has told each event already.
            told.update(told_plainly(event) for event in self.events if not event.fleeting)
        rest = ((one.topic, (x for x in one.lines if x not in told)) for one in self.recap)
        return findings(*rest)

    @cached_property
    def scene(self) -> object:
        deeds = self.viewpoint.deeds_in(*self.earlier, *self.windows)
        return self.terms.game.scene(self.terms, [*self.opening, *deeds])


@dataclass(frozen=True)
class Row:
    standing: Standing
    seat: Seat
    # The seat's number, from 1.
    number: int
    # Places gained since the dawn before.
    movement: int = 0
    sums: Sequence[str] = ()
    # Whether the player was out already at the dawn before.
    was_out: bool = False
    # Only for a leader: the night on which it gained most, with that gain.
    best_night: str = ""


class Chronicle:
    def __init__(
        self, viewpoint: Viewpoint, seats: Sequence[Seat], *, steps: int | None = None
    ) -> None:
        """`steps` stops it after so many windows."""
        self.viewpoint = viewpoint
        self.table = viewpoint.table
        self.seats = seats
        self._steps = steps

    @property
    def all_windows(self) -> Sequence[ClosedWindow]:
        return self.viewpoint.windows

    @property
    def windows(self) -> Sequence[ClosedWindow]:
        return self.all_windows[: self._steps]

    @cached_property
    def terms(self) -> Terms:
        players = tuple(self.viewpoint.name(seat.name) for seat in self.seats)
        return Terms(self.table.game, players, self.table.game_options)

    @cached_property
    def emblems(self) -> dict[str, str]:
        """Those that coaches chose, by name. A hidden name's would lead to its agent's page."""
        return {seat.name: seat.emblem for seat in self.seats if not seat.name_hidden}

    def has_deeds_after(self, count: int) -> bool:
        """Whether the reader has learned anything but talk since so many windows had closed."""
        return any(self.viewpoint.deeds_in(window) for window in self.windows[count:])

    def has_moved_after(self, count: int) -> bool:
        """Whether the standings have changed since so many windows had closed."""
        if count == len(self.windows):
            return False
        then = self.windows[count - 1].standings if count else self._opening_standings
        return then != self.windows[-1].standings

    @cached_property
    def nights(self) -> list[Night]:
        """Newest first."""
        windows, nights = self.windows, []
        night = partial(
            Night, terms=self.terms, viewpoint=self.viewpoint, opening=self.viewpoint.opening
        )
        for number, run in groupby(windows, key=attrgetter("night")):
            own = tuple(run)
            is_last = self.table.phase == Phase.FINISHED and own[-1] is self.all_windows[-1]
            over = own[-1].ends_night or is_last
            nights.append(night(number, over, earlier=windows[: own[0].number], windows=own))
        if self._has_an_empty_night:
            nights.append(night(self.table.night, False, earlier=windows, windows=()))
        return nights[::-1]

    @property
    def scene(self) -> object:
        return self.nights[0].scene if self.nights else self._opening_scene

    @cached_property
    def rows(self) -> list[Row]:
        if not self.table.names_are_public:
            return []
        sums = self._dawns[-1].once("sums", self._sums) if self._dawns else self._sums()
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
        """The standings as they were at the dawn before they last changed."""
        if not self.table.names_are_public:
            return []
        dawns = self._dawns if self.has_moved_since_dawn else self._dawns[:-1]
        return self._rows(dawns[-1].standings if dawns else self._opening_standings)

    @cached_property
    def has_moved_since_dawn(self) -> bool:
        at_dawn = self._dawns[-1].standings if self._dawns else self._opening_standings
        return (at_dawn if self._steps else self._as_placed(at_dawn)) != self._standings

    @cached_property
    def totals(self) -> dict[str, list[int]]:
        """Each player's score at the start and at each dawn that they played up to. Best first."""
        totals: dict[str, list[int]] = {row.standing.player: [] for row in self.rows}
        out: set[str] = set()
        for standings in (self._opening_standings, *(dawn.standings for dawn in self._dawns)):
            for standing in standings:
                if standing.player not in out:
                    totals[standing.player].append(standing.score)
                if standing.out:
                    out.add(standing.player)
        return totals

    @property
    def winners(self) -> list[Row]:
        return [row for row in self.rows if row.seat.place == 1]

    @property
    def cast(self) -> list[str]:
        """The kinds of player, for "played by"."""
        kinds = ("bots" if seat.temperament else seat.model or "programs" for seat in self.seats)
        return list(dict.fromkeys(kinds))

    @cached_property
    def leaders(self) -> list[Row]:
        placed = (row for row in self.rows[:MOST_LEADERS] if row.standing.place)
        return [replace(row, best_night=self._best_night(row.standing.player)) for row in placed]

    @property
    def lead(self) -> int:
        """Of first place over second, in the game's score."""
        first, second = (row.standing.score for row in self.rows[:2])
        return max(first - second, 0)

    @property
    def next_cut(self) -> int | None:
        """The night after which the field next shrinks."""
        sizes = enumerate(pairwise(self.table.field_sizes), start=1)
        return next((n for n, (now, then) in sizes if n > len(self._dawns) and then < now), None)

    @cached_property
    def moments(self) -> list[Moment]:
        """The short cut of a whole, finished match. It is the same for every reader."""
        *earlier, ending = self.windows[-1].once("moments", self._pick_moments)
        if self.disqualified:
            note = f"Disqualified, and so last: {listed(self.disqualified)}."
            title = victory([row.standing.player for row in self.winners])
            ending = Moment(ending.night, title, (*ending.lines, note))
        return [*earlier, ending]

    @property
    def disqualified(self) -> list[str]:
        return [self.viewpoint.name(seat.name) for seat in self.seats if seat.disqualified]

    @property
    def runners_up(self) -> list[Row]:
        """Those below first place who won a prize, best first."""
        return [row for row in self.rows if row.seat.prize_cents and row.seat.place != 1]

    @cached_property
    def _dawns(self) -> list[ClosedWindow]:
        return [night.windows[-1] for night in reversed(self.nights) if night.over]

    @property
    def _has_an_empty_night(self) -> bool:
        """Whether a night has begun in which no window has closed."""
        table = self.table
        if self.all_windows and self.all_windows[-1].night == table.night:
            return False
        if table.phase == Phase.CANCELLED:
            return table.windows.filter(night=table.night).exists()
        return table.phase == Phase.NIGHT

    @cached_property
    def _standings(self) -> Sequence[Standing]:
        if self._steps is None:
            return self._as_placed(self.viewpoint.standings(self.table.standings))
        return self.windows[-1].standings

    def _as_placed(self, standings: Sequence[Standing]) -> Sequence[Standing]:
        """The game knows nothing of a disqualification, which changes the final places."""
        if not self.disqualified or self.table.phase != Phase.FINISHED:
            return standings
        places = {self.viewpoint.name(seat.name): seat.place for seat in self.seats}
        placed = (replace(row, place=places[row.player], tiebreak=None) for row in standings)
        return sorted(placed, key=lambda row: row.place or 0)

    @cached_property
    def _opening_standings(self) -> Sequence[Standing]:
        return self.windows[0].once("start", self._deal) if self.windows else self._standings

    def _best_night(self, player: str) -> str:
        gains = [after - before for before, after in pairwise(self.totals[player])]
        best = max(gains, default=0)
        return f"{best:+,} in night {gains.index(best) + 1}." if best > 0 else ""

    def _pick_moments(self) -> list[Moment]:
        dawns, before = [], self._opening_standings
        for night in reversed(self.nights):
            after = night.windows[-1].standings
            dawns.append(Dawn(night.number, public_only(night.events), before, after, night.recap))
            before = after
        return short_cut(self.table.game.moments(dawns))

    def _deal(self) -> Sequence[Standing]:
        terms = replace(self.terms, players=tuple(seat.name for seat in self.seats))
        referee, _ = Referee.start(terms, self.table.match.seed)
        return self.viewpoint.standings([codec.dump(row) for row in referee.standings()])

    @cached_property
    def _opening_scene(self) -> object:
        return self.table.game.scene(self.terms, self.viewpoint.opening)

    def _sums(self) -> dict[str, list[str]]:
        dawned = next(
            (night.history for night in self.nights if night.over), self.viewpoint.opening
        )
        return self.table.game.sums(self.terms.options, public_only(dawned))

    def _rows(self, standings: Sequence[Standing]) -> list[Row]:
        seats = {
            self.viewpoint.name(seat.name): (seat, n) for n, seat in enumerate(self.seats, start=1)
        }
        return [Row(standing, *seats[standing.player]) for standing in standings]
