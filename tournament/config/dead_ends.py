"""Dead ends: a game or a thing of one's own that has gone, and a button opened as a page."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any, Final

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.errors import GameNotInstalled
from tournament.accounts.models import User
from tournament.coaching.models import Message, Order, Rehearsal
from tournament.tables.models import Seat, Tournament
from tournament.tables.organizers import run_by
from tournament.web.error_pages import is_for_the_api
from tournament.web.routes import page_of, route_of
from tournament.web.shortcuts import with_typed

ONLY_A_BUTTON: Final = "Nothing was done. If you still mean to, press the button again."
SEAT_GONE: Final = "That was part of a seat that you no longer have."
_PARTS_OF_A_SEAT: Final = {"order_id": Order, "message_id": Message, "rehearsal_id": Rehearsal}


class NoDeadEnds:
    """In place of a bare 404 or 405, go to the page that it belonged to, and say what happened."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        is_for_a_program = is_for_the_api(request) or route_of(request) == "webhook"
        is_a_button = response.status_code == HTTPStatus.METHOD_NOT_ALLOWED and not is_for_a_program
        if is_a_button and request.method == "GET":
            messages.error(request, ONLY_A_BUTTON)
            return redirect(page_of(request.path))
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, GameNotInstalled):
            return render(request, "uninstalled.html", status=HTTPStatus.CONFLICT)
        if not (isinstance(exception, Http404) and request.resolver_match):
            return None
        if route_of(request) == "account_confirm_email" and request.method == "POST":
            # The link was used in another tab. Its own page says so.
            return redirect(request.get_full_path())
        if not isinstance(request.user, User) or is_for_the_api(request):
            return None
        if not (sentence := _why_gone(request.user, request.path, request.resolver_match.kwargs)):
            return None
        messages.error(request, with_typed(sentence, request, "text"))
        return redirect(page_of(request.path))


def _why_gone(user: User, path: str, ids: dict[str, Any]) -> str | None:
    """Why the user's own thing has gone. None for another's, which must just look missing."""
    if "token_id" in ids:
        # A revoked token leaves no row, so another's gets the same words.
        return "You have no such token. It may have been revoked already."
    if "seat_id" in ids:
        own_table = Tournament.objects.filter(run_by(user.pk), pk=ids["table_id"])
        entrants = Seat.in_any_state.filter(tournament__in=own_table)
        was_here = entrants.filter(pk=ids["seat_id"], coach__isnull=False).exists()
        return "That entrant no longer has a seat here." if was_here else None
    if "table_id" not in ids or "/seat/" not in path:
        return None
    if (seat := Seat.in_any_state.filter(tournament=ids["table_id"], coach=user).last()) is None:
        return None
    for name, model in _PARTS_OF_A_SEAT.items():
        if name in ids:
            own = model._default_manager.filter(seat__coach=user, seat__tournament=ids["table_id"])
            if (seat_id := own.filter(pk=ids[name]).values_list("seat", flat=True).first()) is None:
                return None
            if seat_id == seat.pk and seat.state == Seat.State.SEATED:
                return f"That {model._meta.verbose_name} has been deleted."
            return SEAT_GONE
    if len(ids) > 1 or path == page_of(path):
        return None
    if seat.state == Seat.State.SEATED:
        return "Your seat is paid for already." if path.endswith("/checkout/") else None
    if seat.state == Seat.State.HELD:
        return "Your seat is held until it is paid for, so nothing was done."
    return "You no longer have a seat here, so nothing was done."
