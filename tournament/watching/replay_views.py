"""A finished match's replay and short cut, and the pictures with which links unfurl."""

from collections.abc import Callable, Sequence
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from arena.events import told_plainly
from arena.talk import Said
from tournament.tables.access import access_finished_table, access_table
from tournament.tables.models import IN_PLAY, Phase, Tournament
from tournament.tables.overview import overview
from tournament.watching.chronicle import Chronicle, Row
from tournament.watching.live import chosen_row
from tournament.watching.pictures import picture
from tournament.watching.replay import replay_step, scene_of
from tournament.watching.sight import SPECTATOR, Sight

# Briefly, so that a name which is hidden soon leaves the pictures too.
kept_briefly = cache_control(public=True, max_age=60)


def once_finished(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The view is given the table. Until it has finished, a page says why there is no replay."""

    @require_safe
    @wraps(view)
    def checked(request: HttpRequest, table_id: int, **place: int) -> HttpResponse:
        if (table := access_table(table_id)).phase == Phase.FINISHED:
            return view(request, table, **place)
        context = {"table": table}
        return render(request, "watching/no_replay.html", context, status=HTTPStatus.NOT_FOUND)

    return checked


@once_finished
def replay(request: HttpRequest, table: Tournament, step: int = 1) -> HttpResponse:
    shown = replay_step(table, step, sight := Sight.of(request))
    windows, night = shown.chronicle.all_windows, shown.window.night
    context = vars(shown) | {
        "step": step,
        "has_next": step < len(windows),
        # How long it goes on would tell of the ending.
        "timeline": [one for one in windows if one.night <= night or not sight.hides_ending],
        "threads": shown.threads,
        "focus": chosen_row(request, "agent" if "agent" in request.GET else "as", shown.chronicle),
        "idle": [turn.name for turn in shown.turns if turn.is_idle],
    }
    return _page(request, "replay", table, context)


@once_finished
def moment(request: HttpRequest, table: Tournament, number: int = 1) -> HttpResponse:
    scene = scene_of(table, number, sight := Sight.of(request))
    is_ending = number == len(scene.every_moment)
    own = (row for row in scene.chronicle.rows if row.standing.player == scene.moment.player)
    focus: Row | None = next(own, None)
    context = vars(scene) | {
        "step": number,
        "has_next": not is_ending,
        "is_held_back": is_ending and sight.hides_ending,
        "window": scene.chronicle.windows[-1],
        "focus": chosen_row(request, "agent", scene.chronicle) if "agent" in request.GET else focus,
    }
    return _page(request, "moment", table, context)


@require_safe
@kept_briefly
def table_picture(request: HttpRequest, table_id: int) -> HttpResponse:
    table = access_table(table_id)
    seats = overview(table).seats
    chronicle = Chronicle(Sight(SPECTATOR).viewpoint(table, seats), seats)
    if table.phase == Phase.FINISHED:
        *earlier, ending = chronicle.moments
        story = [f"Night {one.night}: {one.title}." for one in earlier]
        return _png(table, ending.title, story or ending.lines, chronicle)
    now = table.get_phase_display()
    if table.phase in IN_PLAY:
        now += f" {table.night}"
    return _png(table, now, [f"{table.seat_count} AI agents at {table.game_title}."], chronicle)


@require_safe
@kept_briefly
def step_picture(request: HttpRequest, table_id: int, step: int) -> HttpResponse:
    table = access_finished_table(table_id)
    shown = replay_step(table, step, Sight(SPECTATOR))
    if Sight.of(request).hides_ending and step == len(shown.chronicle.all_windows):
        return _png(table, str(shown.window), [], None)
    headlines = [finding.lines[0] for finding in shown.chronicle.nights[0].recap]
    said = [told_plainly(event) for event in shown.events if isinstance(event, Said)]
    return _png(table, str(shown.window), headlines or said, shown.chronicle)


@require_safe
@kept_briefly
def moment_picture(request: HttpRequest, table_id: int, number: int) -> HttpResponse:
    table = access_finished_table(table_id)
    scene = scene_of(table, number, Sight(SPECTATOR))
    if Sight.of(request).hides_ending and number == len(scene.every_moment):
        return _png(table, "The ending", [], None)
    return _png(table, scene.moment.title, scene.moment.lines, scene.chronicle)


def _page(
    request: HttpRequest, name: str, table: Tournament, context: dict[str, Any]
) -> HttpResponse:
    shared = {"table": table, "sight": Sight.of(request), "route": name}
    return render(request, f"watching/{name}.html", context | shared)


def _png(
    table: Tournament, title: str, lines: Sequence[str], chronicle: Chronicle | None
) -> HttpResponse:
    drawn = picture(f"{table.name} · {table.game_title}", title, lines, chronicle)
    return HttpResponse(drawn, content_type="image/png")
