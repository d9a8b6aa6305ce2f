"""Drawing red lines. A line is named by what it says, so a second click changes nothing more."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from django.shortcuts import get_object_or_404

from agents.llm.line_offers import Offerable
from arena import codec
from arena.conditions import spelled
from arena.errors import BadRedLine
from arena.game import AnyGame
from arena.names import find_name
from arena.red_lines import RedLine
from tournament.accounts.models import User
from tournament.coaching.access import by_day
from tournament.coaching.models import Message
from tournament.common.errors import Refusal
from tournament.tables.access import access_own_seat
from tournament.tables.matches import standings_of, view_of
from tournament.tables.models import Phase, Seat


class DrawnLine(NamedTuple):
    line: RedLine
    text: str


class Offer(NamedTuple):
    """The lines that an agent took a message to mean."""

    lines: list[DrawnLine]
    is_drawn: bool
    # Why they can't be drawn beside the seat's lines. Empty if they can.
    why_not: str


def draw(
    coach: User, table_id: int, *, kind: str, player: str = "", when: Sequence[str] = ()
) -> None:
    """The line goes last, or before one that would keep it from its work."""
    with _changing_lines(coach, table_id) as (seat, lines):
        table = seat.tournament
        if player and not table.names_are_public:
            raise Refusal("Rivals can be named once the tournament starts.", field="player")
        kinds = table.game.red_lines
        try:
            lines[:] = _with_drawn(seat, lines, [kinds.read(kind, player, rivals_of(seat), when)])
        except BadRedLine as error:
            raise Refusal(str(error)) from None


def draw_offered(coach: User, table_id: int, message_id: int) -> None:
    """Draw all that the agent offered for one message, or none of it."""
    message = get_object_or_404(access_own_seat(coach, table_id).messages, pk=message_id)
    with _changing_lines(coach, table_id) as (seat, lines):
        if not (offer := offer_for(seat, message)):
            raise Refusal(f"{seat.name} offered no red line for that message.")
        if offer.why_not:
            raise Refusal(offer.why_not)
        lines[:] = _with_drawn(seat, lines, (drawn.line for drawn in offer.lines))


def erase(
    coach: User, table_id: int, *, kind: str, player: str = "", when: Sequence[str] = ()
) -> None:
    with _changing_lines(coach, table_id) as (_, lines):
        lines[:] = (line for line in lines if not _is_described_by(line, kind, player, when))


def put_first(
    coach: User, table_id: int, *, kind: str, player: str = "", when: Sequence[str] = ()
) -> None:
    with _changing_lines(coach, table_id) as (_, lines):
        lines.sort(key=lambda line: not _is_described_by(line, kind, player, when))


def red_lines_of(seat: Seat) -> tuple[RedLine, ...]:
    return tuple(codec.load(RedLine, line) for line in seat.red_lines)


def described(game: AnyGame, name: str, lines: Iterable[RedLine]) -> list[DrawnLine]:
    return [DrawnLine(line, game.red_lines.describe(line, name)) for line in lines]


def offerable(seat: Seat) -> Offerable | None:
    table = seat.tournament
    if not table.allows_red_lines:
        return None
    return Offerable(table.game.red_lines, table.field_sizes, rivals_of(seat))


def offer_for(seat: Seat, message: Message) -> Offer | None:
    if not message.offered_lines:
        return None
    offered = [codec.load(RedLine, line) for line in message.offered_lines]
    lines, why_not = red_lines_of(seat), ""
    try:
        _with_drawn(seat, lines, offered)
    except BadRedLine as error:
        why_not = str(error)
    told = described(seat.tournament.game, seat.name, offered)
    return Offer(told, set(offered) <= set(lines), why_not)


def rivals_of(seat: Seat) -> list[str]:
    """The rivals who are still in play. None before the start, when names are secret."""
    rows = standings_of(seat.tournament) if seat.tournament.names_are_public else ()
    return sorted(row.player for row in rows if not row.out and row.player != seat.name)


def red_line_warnings(seat: Seat) -> list[str]:
    """The lines that can never apply, and what the others are sure to cost in the coming night."""
    table, lines = seat.tournament, red_lines_of(seat)
    if table.phase not in (Phase.OPEN, Phase.DAY) or seat.out or not lines:
        return []
    kinds, sizes = table.game.red_lines, table.field_sizes
    if table.phase == Phase.OPEN:
        return kinds.never_applying(lines, seat.name, sizes)
    view = view_of(seat)
    out = [row.player for row in view.standings if row.out]
    return [
        *kinds.never_applying(lines, seat.name, sizes, table.night, out),
        *table.game.warnings(view, [one.plain for one in kinds.in_force(view, lines)]),
    ]


def _with_drawn(seat: Seat, lines: Sequence[RedLine], new: Iterable[RedLine]) -> Sequence[RedLine]:
    """The lines once the new ones are drawn among them. Raises BadRedLine."""
    table = seat.tournament
    for line in new:
        lines = table.game.red_lines.drawn(
            line, lines, seat.name, table.field_sizes, table.coming_night
        )
    return lines


def _is_described_by(line: RedLine, kind: str, player: str, when: Sequence[str]) -> bool:
    is_about = find_name(player, [line.player]) if line.player else not player.strip()
    conditions = set(filter(None, map(spelled, when)))
    return line.kind == spelled(kind) and bool(is_about) and set(line.when) == conditions


@contextmanager
def _changing_lines(coach: User, table_id: int) -> Iterator[tuple[Seat, list[RedLine]]]:
    """The seat and a list of its lines, which is saved as the block leaves it."""
    with by_day(coach, table_id) as seat:
        if not seat.tournament.allows_red_lines:
            raise Refusal("The organizer has switched red lines off at this table.")
        lines = list(red_lines_of(seat))
        yield seat, lines
        seat.red_lines = [codec.dump(line) for line in lines]
        seat.save(update_fields=["red_lines"])
