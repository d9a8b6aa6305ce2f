"""Stored rows as the arena's values. Nothing here replays a match."""

from arena import codec
from arena.game import Terms, View
from arena.ranking import Standing
from arena.referee import Referee, reading_order
from arena.stages import Window as GameWindow
from tournament.nights.models import Window
from tournament.tables.history import load_standings
from tournament.tables.models import IN_PLAY, Phase, Seat, Tournament
from tournament.tables.visibility import agent_memory


def terms_of(table: Tournament) -> Terms:
    players = tuple(table.seats.values_list("name", flat=True))
    return Terms(table.game, players, table.game_options)


def referee_of(table: Tournament) -> Referee:
    state = codec.load(table.game.state_type, table.match.state)
    resolved = table.windows.exclude(closed_at=None).count()
    return Referee(terms_of(table), table.match.seed, state, resolved)


def standings_of(table: Tournament) -> tuple[Standing, ...]:
    return load_standings(table.standings)


def current_window(table: Tournament) -> Window | None:
    if table.phase != Phase.NIGHT:
        return None
    return table.windows.filter(closed_at=None).first()


def view_of(seat: Seat, window: Window | None = None) -> View:
    """What the seat knows in a window or, without one, by day."""
    table = seat.tournament
    terms = terms_of(table)
    memory = agent_memory(seat)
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
    """What the seat's agent knows and the table doesn't. For its own coach, during the match."""
    table = seat.tournament
    is_coached = seat.state == Seat.State.SEATED and not seat.disqualified
    if not is_coached or table.phase not in IN_PLAY:
        return []
    if not table.has_its_game or not table.game.has_secrets:
        # The game has none, so a view would be built for nothing.
        return []
    return table.game.secrets(view_of(seat, current_window(table)))
