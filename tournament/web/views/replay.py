"""A finished match, with an address for every step and point of view."""

from typing import Final

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.access import access_finished_table, access_published_seat
from tournament.selectors.replays import orders_by_night, replay_step
from tournament.selectors.veils import Veil
from tournament.web.views.base import chosen_row

MESSAGES_A_PAGE: Final = 20


@require_safe
def step(request: HttpRequest, table_id: int, step: int = 1) -> HttpResponse:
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
    return render(request, "replay/step.html", context)


@require_safe
def coaching(request: HttpRequest, table_id: int, number: int) -> HttpResponse:
    seat = access_published_seat(table_id, number)
    table = seat.tournament
    messages = Paginator(seat.messages.select_related("answer"), MESSAGES_A_PAGE)
    context = {
        "table": table,
        "seat": seat,
        "veil": Veil.of(table),
        "nights": orders_by_night(seat),
        "chat": messages.get_page(request.GET.get("page")),
    }
    return render(request, "replay/coaching.html", context)
