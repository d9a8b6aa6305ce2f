"""Stored rows as the arena's values. Nothing here replays a match."""

from typing import Final

from arena import codec
from arena.game import Terms, View
from arena.game import Window as GameWindow
from arena.ranking import Standing
from arena.referee import Referee, reading_order
from tournament import compiled
from tournament.models import Phase, Seat, Tournament, Window

_NAMES: Final = Seat.objects.values_list("name", flat=True)
_WINDOWS: Final = Window.objects.defer("events")


def terms_of(table: Tournament) -> Terms:
    players = tuple(compiled.select(_NAMES, tournament=table.pk))
    return Terms(table.game, players, table.game_options)


def referee_of(table: Tournament) -> Referee:
    state = codec.load(table.game.state_type, table.match.state)
    resolved = table.windows.exclude(closed_at=None).count()
    return Referee(terms_of(table), table.match.seed, state, resolved)


def standings_of(table: Tournament) -> tuple[Standing, ...]:
    return tuple(codec.load(Standing, row) for row in table.standings)


def current_window(table: Tournament) -> Window | None:
    if table.phase != Phase.NIGHT:
        return None
    return next(iter(compiled.select(_WINDOWS, tournament=table.pk, closed_at=None)), None)


def view_of(seat: Seat, window: Window | None = None) -> View:
    """What the seat knows in a window or, without one, by day."""
    table = seat.tournament
    terms = terms_of(table)
    memory = codec.load_memory(table.game, seat.memory)
    playing = None
    if window:
        memory = memory.on(window.night)
        playing = GameWindow(
            window.night,
            window.round,
            window.name,
            window.title,
            tuple(window.actors),
            window.ends_night,
        )
    order = reading_order(table.match.seed, terms.players, seat.name)
    return View(terms, seat.name, order, playing, standings_of(table), memory)


def secrets_of(seat: Seat) -> list[str]:
    """For its own coach, while the match is on."""
    table = seat.tournament
    if seat.state != Seat.State.SEATED or table.phase not in (Phase.DAY, Phase.NIGHT):
        return []
    return table.game.secrets(view_of(seat, current_window(table)))
