"""A window's rows: opening it, storing its moves, and closing it."""

from datetime import datetime
from typing import Any, Final

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model, OuterRef, Subquery
from django.utils import timezone

from agents.contract import Reply, is_lost, to_ask_again
from arena import codec
from arena.referee import Referee
from tournament.jobs import queue
from tournament.nights.briefings import OpenWindow
from tournament.nights.models import Decision, Window
from tournament.spending.models import ModelCall
from tournament.tables import record
from tournament.tables.locking import LockedTable
from tournament.tables.models import Match, Seat, Tournament

_COLUMNS: Final = [field.attname for field in Decision._meta.fields if not field.primary_key]
_INSERT: Final = (
    "INSERT INTO tournament_decision ({}) SELECT {} FROM tournament_window"
    " WHERE id = %s AND token = %s ON CONFLICT DO NOTHING"
).format(", ".join(f'"{name}"' for name in _COLUMNS), ", ".join(["%s"] * len(_COLUMNS)))
_SETTLE: Final = "UPDATE tournament_modelcall SET {} WHERE id = %s".format(
    ", ".join(f"{name} = %s" for name in ModelCall.SETTLED)
)


def open_window(table: LockedTable, referee: Referee) -> None:
    due = referee.window
    assert due
    opens_at = _opening_time(table)
    window = Window(
        tournament=table,
        number=referee.resolved,
        night=due.night,
        round=due.round,
        name=due.name,
        title=due.title,
        actors=due.actors,
        ends_night=due.ends_night,
        opens_at=opens_at,
        due_at=opens_at + table.move_time if table.move_time else None,
    )
    queue.start(window, at=opens_at if opens_at > timezone.now() else None)


def decision_of(window: Window, seat: Seat, reply: Reply) -> Decision:
    return Decision(
        window_id=window.pk,
        seat_id=seat.pk,
        made_at=timezone.now(),
        move=reply.move,
        notes=None if reply.notes == seat.notes else reply.notes,
        thought=reply.thought,
        default=reply.default or "",
        retries=reply.retries,
        cited=reply.cited,
        overruled=reply.overruled,
        withheld=reply.withheld,
        cuts=[codec.dump(cut) for cut in reply.cuts],
        squeeze=reply.squeeze or "",
    )


def store_move(playing: OpenWindow, seat: Seat, reply: Reply, call: ModelCall | None) -> bool:
    """Store a move, its notes and its call's cost. False if the lease was lost.

    The cost is stored even then. This is SQL because every move makes it, and the ORM can neither
    guard an insert nor join two writes in one statement.
    """
    decision = decision_of(playing.window, seat, reply)
    values = _stored(decision, _COLUMNS) + _stored(playing.window, ["id", "token"])
    cost = _stored(call, [*ModelCall.SETTLED, "id"]) if call else []
    with connection.cursor() as cursor:
        if not call:
            cursor.execute(_INSERT, values)
        elif connection.vendor == "postgresql":
            cursor.execute(f"WITH settled AS ({_SETTLE}) {_INSERT}", cost + values)
        else:
            with transaction.atomic():
                cursor.execute(_SETTLE, cost)
                cursor.execute(_INSERT, values)
        if not cursor.rowcount:
            return False
    playing.decisions[seat.pk] = decision
    return True


def ask_again(table: LockedTable, playing: OpenWindow) -> bool:
    """If most seats' moves failed alike, ask them once more: the server may be at fault."""
    window, made = playing.window, playing.decisions
    models = {seat: seat.model for seat in playing.actors if seat.model and not seat.bot}
    defaulted = {seat: made[seat.pk] for seat in models if made[seat.pk].default}
    lost = [s for s, one in defaulted.items() if is_lost(one.move, one.default, playing.menu(s))]
    if window.asked_again or not (again := to_ask_again(models, lost)):
        return False
    window.decisions.filter(seat__in=again).delete()
    table.windows.filter(pk=window.pk).update(
        asked_again=[seat.name for seat in again], done_at=None, held_until=timezone.now()
    )
    window.sends = 0
    queue.send([window])
    return True


def close_window(table: LockedTable, playing: OpenWindow) -> None:
    """Resolve the moves, and store the events and the link. The referee then moves on."""
    window, referee, played = playing.window, playing.referee, playing.as_played()
    events = referee.resolve(played.moves).events
    record.add_link(table, window, played, referee)
    store_state(table, referee)
    Window.objects.filter(pk=window.pk).update(
        events=[codec.dump(event) for event in events],
        standings=table.standings,
        link=window.link,
        closed_at=timezone.now(),
    )
    if noting := [pk for pk, decision in playing.decisions.items() if decision.notes is not None]:
        notes = Decision.objects.filter(window=window.pk, seat=OuterRef("pk")).values("notes")
        Seat.in_any_state.filter(pk__in=noting).update(notes=Subquery(notes))


def store_state(table: LockedTable, referee: Referee) -> None:
    """Store the state and the standings, so that no page or job has to replay the match."""
    table.match.state = codec.dump(referee.state)
    Match.objects.filter(pk=table.pk).update(state=table.match.state)
    were_out = {row["player"] for row in table.standings if row["out"]}
    standings = referee.standings()
    table.standings = [codec.dump(row) for row in standings]
    Tournament.objects.filter(pk=table.pk).update(standings=table.standings, head=table.head)
    if out := {row.player for row in standings if row.out} - were_out:
        table.seats.filter(name__in=out).update(out=True)


def _stored(row: Model, names: list[str]) -> list[Any]:
    """The values of these fields, as the database takes them."""
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]


def _opening_time(table: Tournament) -> datetime:
    """At the classic pace, a night's windows are spread evenly from dusk to dawn."""
    now = timezone.now()
    if table.deadline is None or table.night_length is None:
        return now
    spacing = table.night_length / table.game.most_windows(table.game_options)
    earlier = table.windows.filter(night=table.night).count()
    return max(now, table.deadline - table.night_length + earlier * spacing)
