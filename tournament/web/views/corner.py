"""A coach's own page, the chat on it, and rehearsals."""

from functools import partial
from typing import Final

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import Form
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from tournament.access import access_own_seat, access_rehearsal, access_table
from tournament.selectors.chats import messages_of
from tournament.selectors.chronicles import Chronicle
from tournament.selectors.corners import Corner
from tournament.selectors.debriefs import rehearsed
from tournament.selectors.tables import overview
from tournament.services import coaching, preferences, rehearsals
from tournament.services.daylight import why_closed
from tournament.web.forms.coaching import (
    MessageForm,
    ReadyForm,
    RedLineForm,
    SharingForm,
    TemperamentForm,
)
from tournament.web.views.base import SignedInRequest, chosen_row, posted, refusal_shown, unchanged
from tournament.web.views.entry import unseated_page

MESSAGES_A_PAGE: Final = 50


@require_safe
@login_required
def seat(request: SignedInRequest, table_id: int) -> HttpResponse:
    return corner_page(request, table_id)


@login_required
def message(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = MessageForm(posted(request))
    if form.is_bound and not form.submit(partial(coaching.send_message, request.user, table_id)):
        return corner_page(request, table_id, message_form=form)
    return back_to_corner(table_id, "coach")


@login_required
def temperament(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = TemperamentForm(access_table(table_id), posted(request))
    if form.is_bound and not form.submit(partial(coaching.set_temperament, request.user, table_id)):
        return corner_page(request, table_id, temperament_form=form)
    return back_to_corner(table_id, "coach")


@login_required
def ready(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = ReadyForm(posted(request))
    if refusal := _save_what_was_typed(request, table_id):
        return refusal
    if form.is_valid():
        with refusal_shown(request):
            coaching.set_ready(request.user, table_id, **form.cleaned_data)
    return redirect("seat", table_id)


@require_POST
@login_required
def rehearse(request: SignedInRequest, table_id: int) -> HttpResponse:
    if refusal := _save_what_was_typed(request, table_id):
        return refusal
    with refusal_shown(request):
        return redirect(rehearsals.rehearse(request.user, table_id))
    return redirect("seat", table_id)


@require_POST
@login_required
def sharing(request: SignedInRequest, table_id: int) -> HttpResponse:
    SharingForm(request.POST).submit(partial(preferences.set_sharing, request.user, table_id))
    return back_to_corner(table_id, "sharing")


def _save_what_was_typed(request: SignedInRequest, table_id: int) -> HttpResponse | None:
    """Ready and Rehearse submit the coaching form too, so that nothing in it is left behind."""
    if request.POST.get("text", "").strip():
        response = message(request, table_id)
    elif "temperament" in request.POST:
        response = temperament(request, table_id)
    else:
        return None
    return None if response.has_header("Location") else response


@require_safe
@login_required
def find_message(request: SignedInRequest, table_id: int, message_id: int) -> HttpResponse:
    own = access_own_seat(request.user, table_id)
    page = own.messages.filter(pk__gt=message_id).count() // MESSAGES_A_PAGE + 1
    return redirect(f"{own.get_absolute_url()}?page={page}#message-{message_id}")


@require_safe
@never_cache
@login_required
def rehearsal(request: SignedInRequest, table_id: int, rehearsal_id: int) -> HttpResponse:
    own = access_own_seat(request.user, table_id)
    shown = access_rehearsal(own, rehearsal_id)
    stamp = overview(own.tournament).stamp(len(shown.windows), bool(shown.failures), shown.done_at)
    if response := unchanged(request, stamp):
        return response
    night, debrief = rehearsed(shown)
    context = {"table": own.tournament, "own_seat": own, "rehearsal": shown, "stamp": stamp}
    return render(request, "seat/rehearsal.html", context | {"night": night, "debrief": debrief})


def back_to_corner(table_id: int, panel: str) -> HttpResponse:
    return redirect(reverse("seat", args=[table_id], fragment=panel))


@never_cache
def corner_page(request: SignedInRequest, table_id: int, **refused: Form) -> HttpResponse:
    try:
        own = access_own_seat(request.user, table_id)
    except Http404:
        return unseated_page(request, table_id)
    table, closed = own.tournament, why_closed(own)
    shown = overview(table)
    chronicle = Chronicle(table, shown.seats, reader=own)
    corner = Corner(own, chronicle)
    stamp = shown.stamp(closed, *corner.facts())
    if response := unchanged(request, stamp):
        return response
    messages = messages_of(own).prefetch_related("orders")
    context = {
        "table": table,
        "overview": shown,
        "stamp": stamp,
        "own_seat": own,
        "corner": corner,
        "chronicle": chronicle,
        "focus": chosen_row(request, "agent", chronicle),
        "sharing_form": SharingForm(initial=vars(own)),
        "closed": closed,
        "chat": Paginator(messages, MESSAGES_A_PAGE).get_page(request.GET.get("page")),
        "message_form": MessageForm(),
        "temperament_form": TemperamentForm(table, initial={"temperament": own.temperament}),
        "red_line_form": RedLineForm(own),
    }
    return render(request, "seat/page.html", context | refused)
