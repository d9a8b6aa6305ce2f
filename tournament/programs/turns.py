"""What a program is told, and the move that it sends back. The site never calls a program."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.http import Http404
from django.utils import timezone
from django.utils.functional import cached_property

from agents.answers import faults_and_waste, legal_reply, move_schema, request_for
from agents.contract import Briefing, Reply
from agents.llm.request import Request
from arena.schema import Schema
from tournament.accounts.models import User
from tournament.common import metrics
from tournament.common.errors import Refusal
from tournament.lifecycle import phases
from tournament.nights import program_moves
from tournament.nights.briefings import OpenWindow
from tournament.nights.models import Window
from tournament.nights.windows import decision_of
from tournament.outages import downtime
from tournament.programs.waiting_room import news_of, room
from tournament.tables.locking import locked_seat, locked_table
from tournament.tables.models import Pace, Phase, Seat
from tournament.tables.overview import latest_seat


class Status(TextChoices):
    MOVE = "move", "A move is due"
    DAY = "day", "Dusk is waiting for this seat to be ready"
    WAITING = "waiting", "There is nothing to do yet"
    OVER = "over", "The seat will make no more moves"


@dataclass(frozen=True)
class Turn:
    window: Window
    briefing: Briefing
    persona: str

    @property
    def deadline(self) -> datetime:
        assert self.window.due_at
        return self.window.due_at

    @property
    def seconds_left(self) -> float:
        """While the clock is stopped, what will be left when it goes on."""
        now = self.window.tournament.paused_at or timezone.now() - downtime.down_for()
        return round(max((self.deadline - max(now, self.window.opens_at)).total_seconds(), 0), 1)

    @property
    def schema(self) -> Schema:
        return move_schema(self.briefing.menu)

    @property
    def options(self) -> dict[str, Any]:
        return self.briefing.view.terms.options.model_dump(mode="json")

    @cached_property
    def request(self) -> Request:
        return request_for(self.briefing, self.persona)


class Position(NamedTuple):
    """Where a program's seat stands. In a cup, `seat` is the one at its latest heat."""

    status: Status
    seat: Seat
    window: Window | None = None

    @property
    def turn(self) -> Turn | None:
        if self.window is None:
            return None
        playing = OpenWindow(self.window)
        # The window's copy is the fresher: the seat was read before the window was.
        seat = playing.seats[playing.seats.index(self.seat)]
        return Turn(self.window, playing.briefing(seat), seat.persona)


def position_of(coach: User, table_id: int) -> Position:
    entered, seat = _program_seats(coach, table_id)
    table = seat.tournament
    is_done = entered.out or entered.disqualified or entered.state not in Seat.ENTERED
    if is_done or entered.tournament.is_over:
        return Position(Status.OVER, seat)
    if not seat.out and (window := _window_awaiting(seat)):
        return Position(Status.MOVE, seat, window)
    is_awaited = not seat.out and seat.ready_for < table.night and seat.name not in table.resting
    if table.phase == Phase.DAY and table.pace == Pace.QUICK and is_awaited:
        return Position(Status.DAY, seat)
    return Position(Status.WAITING, seat)


def wait_for_turn(coach: User, table_id: int, seconds: int) -> tuple[Position, bool]:
    """The position once there is something to do or time is up, and whether it could wait."""
    until, has_room = time.monotonic() + seconds, True
    position = position_of(coach, table_id)
    while position.status == Status.WAITING and has_room and time.monotonic() < until:
        # The news is read first, so that nothing can happen unseen before the wait begins.
        seat = position.seat
        news = news_of([seat.pk])[seat.pk]
        position = position_of(coach, table_id)
        if position.status == Status.WAITING and position.seat == seat:
            has_room = room.wait(seat.pk, news, until - time.monotonic())
            position = position_of(coach, table_id)
    return position, bool(seconds) and has_room


def make_move(coach: User, table_id: int, *, turn: int, move: Mapping[str, Any]) -> Reply:
    """A move that is refused changes nothing, and another can be sent until the deadline."""
    _, seat = _program_seats(coach, table_id)
    # Checked before the lock is taken, or a table's programs would all wait on one another.
    window = _window_of_turn(seat, turn)
    briefing = OpenWindow(window).briefing(seat)
    if faults := faults_and_waste(move, briefing.menu):
        raise Refusal(" ".join(faults), field="move")
    reply = legal_reply(move, briefing)
    with locked_table(seat.tournament_id) as table:
        seat = locked_seat(table, Seat.in_any_state.get(pk=seat.pk))
        decision_of(_window_of_turn(seat, turn), seat, reply).save()
        phases.advance(table)
    metrics.MOVES.inc()
    return reply


def _program_seats(coach: User, table_id: int) -> tuple[Seat, Seat]:
    """The seat that was entered, and the one that plays. They differ only in a cup."""
    if (entered := latest_seat(coach, table_id)) is None:
        raise Http404
    if not entered.is_program:
        raise Refusal(
            f"{entered.name} was not entered as a program, so the site makes its moves. A seat is"
            " a program's only if it is entered with `program`, at an open or a practice table."
        )
    heats = entered.heat_seats.select_related("tournament")
    return entered, (entered.tournament.is_cup and heats.last()) or entered


def _window_of_turn(seat: Seat, turn: int) -> Window:
    window = None if seat.disqualified else _window_awaiting(seat)
    if window and window.pk == turn:
        return window
    if (made := seat.decisions.filter(window=turn).first()) is None or seat.disqualified:
        raise Refusal("That turn is not waiting for your move. Ask for your turn again.")
    if made.default:
        raise Refusal("That turn's time ran out, and its fallback was played.")
    raise Refusal("That turn has your move already, and it stands.")


def _window_awaiting(seat: Seat) -> Window | None:
    # One query, so that the match's state is the window's, though it may close at any moment.
    windows = Window.objects.select_related("tournament__match")
    window = windows.filter(
        tournament=seat.tournament_id, tournament__phase=Phase.NIGHT, closed_at=None
    ).first()
    if window is None or window.opens_at > timezone.now() or seat.name not in window.actors:
        return None
    has_moved = window.decisions.filter(seat=seat).exists()
    return None if has_moved or program_moves.is_late(window.tournament, window) else window
