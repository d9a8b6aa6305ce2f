"""A spectator's pages: the front page, the lists, the rules, a table and its talk."""

from functools import partial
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
from tournament.watching import listings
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
from tournament.watching.schedule import as_ical, events_of
from tournament.watching.sight import Sight
from tournament.watching.threads import story_of, threads_of
from tournament.watching.tickets import overview_and_ticket
from tournament.web.shortcuts import download

TABLES_A_PAGE: Final = 24
PUBLISHED_A_PAGE: Final = 20


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    game, tables = access_game(request.GET.get("game") or DEFAULT_GAME), listings.newest_tables()
    context = {"shelves": listings.shelves_of(tables), "feature": listings.feature_among(tables)}
    return render(request, "watching/front.html", context | _about(game))


@require_safe
def tables(request: HttpRequest) -> HttpResponse:
    game = access_game(name) if (name := request.GET.get("game")) else None
    state = listings.STATES.get(request.GET.get("state", "").strip().casefold())
    shown = listed_tournaments().exclude(phase=Phase.CANCELLED)
    shown = shown.filter(game_name=game.name) if game else shown
    shown = shown.filter(phase__in=state.phases) if state else shown
    context = {
        "page": Paginator(shown, TABLES_A_PAGE).get_page(request.GET.get("page")),
        "game": game,
        "games": GAMES.values(),
        "state": state,
        "states": listings.STATES,
    }
    return render(request, "watching/tables.html", context)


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
    """Its threads or, given seats in `with`, the story of just those. A coach sees their own."""
    shown, sight = overview(access_table(table_id)), Sight.of(request)
    viewpoint = Viewpoint.public(shown.table, shown.seats, seat=shown.seat_of(request.user.pk))
    if sight.seen_by and shown.table.phase == Phase.FINISHED:
        viewpoint = sight.viewpoint(shown.table, shown.seats)
    chronicle, picked = Chronicle(viewpoint, shown.seats), request.GET.getlist("with")
    if not (found := next((night for night in chronicle.nights if night.number == number), None)):
        raise Http404
    among = [row.standing.player for row in chronicle.rows if str(row.number) in picked]
    context = {
        "table": shown.table,
        "chronicle": chronicle,
        "night": found,
        "sight": sight,
        "story": story_of(found, among) if len(among) > 1 else None,
        "threads": partial(threads_of, found),
    }
    return render(request, "watching/talk_page.html", context)


@require_safe
def calendar(request: HttpRequest, table_id: int) -> HttpResponse:
    table = access_tournament(table_id)
    return download(as_ical(events_of(table)), "text/calendar; charset=utf-8", table, "ics")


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
