"""A finished match, with an address for every step and point of view."""

from typing import Final

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.access import access_finished_table
from tournament.selectors.chronicles import Chronicle
from tournament.selectors.replays import orders_by_night, turns_in
from tournament.selectors.tables import overview
from tournament.selectors.veils import Veil
from tournament.web.views.base import chosen_row, nth

MESSAGES_A_PAGE: Final = 20


@require_safe
def step(request: HttpRequest, table_id: int, step: int = 1) -> HttpResponse:
    """`?as=` is a seat's number, or `spectator`. Without it, nothing is sealed."""
    table = access_finished_table(table_id)
    seats, point_of_view = overview(table).seats, request.GET.get("as", "")
    reader = nth(seats, point_of_view)
    as_spectator = point_of_view == "spectator"
    chronicle = Chronicle(
        table,
        seats,
        reader=reader,
        veil=Veil(table, seats),
        unsealed=not (reader or as_spectator),
        steps=step,
    )
    if not 1 <= step <= len(chronicle.all_windows):
        raise Http404
    window = chronicle.windows[-1]
    context = {
        "table": table,
        "chronicle": chronicle,
        "step": step,
        "window": window,
        "events": chronicle.events_of(window),
        "turns": [] if as_spectator else turns_in(chronicle, window, only=reader),
        "focus": chosen_row(request, "as", chronicle),
        "as_spectator": as_spectator,
        "keep": f"?as={point_of_view}" if reader or as_spectator else "",
    }
    return render(request, "replay/step.html", context)


@require_safe
def coaching(request: HttpRequest, table_id: int, number: int) -> HttpResponse:
    table = access_finished_table(table_id)
    seats = overview(table).seats
    seat, veil = nth(seats, str(number)), Veil(table, seats)
    if seat is None or not seat.shows_coaching:
        raise Http404
    messages = Paginator(seat.messages.select_related("answer"), MESSAGES_A_PAGE)
    context = {
        "table": table,
        "seat": seat,
        "veil": veil,
        "nights": orders_by_night(seat),
        "chat": messages.get_page(request.GET.get("page")),
    }
    return render(request, "replay/coaching.html", context)
