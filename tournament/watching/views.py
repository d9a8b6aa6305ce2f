"""A spectator's pages: the front page, the rules, a live table and its replay."""

from typing import Any, Final

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.functional import SimpleLazyObject
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from agents.bots import BOTS
from arena.game import AnyGame
from arena.games import DEFAULT_GAME, GAMES
from nightpact.formats.rule_options import rule_options
from tournament.tables.access import (
    access_finished_table,
    access_game,
    access_published_seat,
    access_table,
    access_tournament,
)
from tournament.tables.models import Phase, Tournament
from tournament.tables.overview import (
    listed_tournaments,
    live_seat_in_series,
    overview,
)
from tournament.tables.visibility import Viewpoint
from tournament.watching.chronicle import Chronicle
from tournament.watching.live import (
    Stamp,
    chosen_row,
    most_nights,
    parts_had,
    shared_by_strangers,
    unchanged,
)
from tournament.watching.published_coaching import PublishedCoaching
from tournament.watching.replay import replay_step
from tournament.watching.schedule import as_ical, events_of
from tournament.watching.tickets import overview_and_ticket
from tournament.web.shortcuts import download

MOST_LISTED: Final = 30
SHELVES: Final = {
    "Taking entries": [Phase.OPEN],
    "Playing now": [Phase.DAY, Phase.NIGHT, Phase.HEATS],
    "Finished": [Phase.FINISHED],
}

PUBLISHED_A_PAGE: Final = 20


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    shelves = [
        (title, tables)
        for title, phases in SHELVES.items()
        if (tables := list(listed_tournaments().filter(phase__in=phases)[:MOST_LISTED]))
    ]
    game = access_game(request.GET.get("game") or DEFAULT_GAME)
    return render(request, "watching/front.html", {"shelves": shelves, **_about(game)})


@require_safe
def rules(request: HttpRequest, game: str = DEFAULT_GAME) -> HttpResponse:
    chosen = access_game(game)
    context = {
        "rulebook": chosen.rulebook(chosen.options_type(), chosen.usual_seats),
        "rule_options": rule_options(chosen.options_type),
        "bots": BOTS[chosen.name],
    }
    return render(request, "watching/rules_page.html", _about(chosen) | context)


def _about(game: AnyGame) -> dict[str, Any]:
    options = game.read_options({}, game.usual_seats)
    return {
        "game": game,
        "options": options,
        "field": game.field_sizes(options, game.usual_seats),
        "games": GAMES.values(),
    }


@require_safe
@never_cache
@shared_by_strangers
def table(request: HttpRequest, table_id: int) -> HttpResponse:
    try:
        shown, ticket = overview_and_ticket(request, table_id)
    except Http404:
        # A cup has a page of its own.
        return redirect(access_tournament(table_id))
    own_seat, other_seat = shown.seat_of(request.user.pk), None
    if request.user.is_authenticated and shown.table.phase == Phase.OPEN and not own_seat:
        other_seat = live_seat_in_series(request.user, shown.table)
    stamp = Stamp.of(request, shown, own_seat and own_seat.pk, other_seat and other_seat.pk)
    if response := unchanged(request, stamp, shown.thinking):
        return response
    chronicle = Chronicle(Viewpoint.public(shown.table, shown.seats), shown.seats)
    context = {
        "table": shown.table,
        "overview": shown,
        "stamp": stamp,
        "ticket": ticket,
        "has": parts_had(request, stamp, chronicle),
        "chronicle": chronicle,
        "past": chronicle.nights[1:][: most_nights(request)],
        "focus": chosen_row(request, "agent", chronicle),
        "own_seat": own_seat,
        "other_seat": other_seat,
        "sequel": SimpleLazyObject(Tournament.objects.filter(follows=shown.table).first),
    }
    return render(request, "watching/table.html", context)


@require_safe
@never_cache
def night(request: HttpRequest, table_id: int, number: int) -> HttpResponse:
    """With all its talk. A coach sees what their agent heard."""
    shown = overview(access_table(table_id))
    own = shown.seat_of(request.user.pk)
    nights = Chronicle(Viewpoint.public(shown.table, shown.seats, seat=own), shown.seats).nights
    found = next((night for night in nights if night.number == number), None)
    if found is None:
        raise Http404
    return render(request, "watching/talk_page.html", {"table": shown.table, "night": found})


@require_safe
def calendar(request: HttpRequest, table_id: int) -> HttpResponse:
    table = access_tournament(table_id)
    return download(as_ical(events_of(table)), "text/calendar; charset=utf-8", table, "ics")


@require_safe
def replay(request: HttpRequest, table_id: int, step: int = 1) -> HttpResponse:
    table, point_of_view = access_finished_table(table_id), request.GET.get("as", "")
    shown, as_spectator = replay_step(table, step, point_of_view), point_of_view == "spectator"
    context = vars(shown) | {
        "table": table,
        "step": step,
        "focus": chosen_row(request, "as", shown.chronicle),
        "idle": [turn.name for turn in shown.turns if turn.is_idle],
        "as_spectator": as_spectator,
        "keep": f"?as={point_of_view}" if shown.reader or as_spectator else "",
    }
    return render(request, "watching/replay.html", context)


@require_safe
def published_coaching(request: HttpRequest, table_id: int, number: int) -> HttpResponse:
    seat = access_published_seat(table_id, number)
    published = PublishedCoaching(seat)
    pages = Paginator(seat.messages.select_related("answer"), PUBLISHED_A_PAGE)
    page = pages.get_page(request.GET.get("page"))
    context = {
        "table": seat.tournament,
        "seat": seat,
        "agent": published.agent,
        "nights": published.nights(),
        "chat": [published.message(message) for message in page],
        "page": page,
    }
    return render(request, "watching/published_coaching.html", context)
