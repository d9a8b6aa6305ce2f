"""A coach's own page, the chat on it, and the pages for rehearsing, scouting and looking back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Final, TypeVar
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import Form
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from arena.text import harmless
from tournament.accounts.models import User
from tournament.coaching import character, chat, post_mortems, rehearsals
from tournament.coaching.access import access_rehearsal, why_closed
from tournament.coaching.corner import Corner
from tournament.coaching.debriefs import rehearsed
from tournament.coaching.forms import (
    MessageForm,
    NewOrderForm,
    PostMortemForm,
    RedLineForm,
    SharingForm,
    TemperamentForm,
)
from tournament.coaching.models import Rehearsal
from tournament.coaching.scouting import scout
from tournament.coaching.versions import as_seen
from tournament.tables.access import access_own_seat, access_table
from tournament.tables.models import Seat
from tournament.tables.organizers import why_no_more_cash
from tournament.tables.overview import latest_seat, overview, stamp_of
from tournament.tables.visibility import Viewpoint
from tournament.watching.chronicle import Chronicle
from tournament.watching.live import Stamp, chosen_row, most_nights, parts_had, unchanged
from tournament.watching.tickets import overview_and_ticket
from tournament.web.models import UnsentForm
from tournament.web.shortcuts import (
    SignedInRequest,
    button,
    number_in,
    posted,
    refusal_shown,
    sent_version,
)
from tournament.web.submissions import keep_unsent
from tournament.web.unsent import corner_with

T = TypeVar("T")

MESSAGES_A_PAGE: Final = 50


@require_safe
@login_required
def seat(request: SignedInRequest, table_id: int) -> HttpResponse:
    typed = {}
    if rehearsal_id := number_in(request.GET, "from"):
        own = access_own_seat(request.user, table_id)
        typed = _tried_in(access_rehearsal(own, rehearsal_id), own)
    elif kept := _kept_form(request):
        # If the seat has gone since, its page says so.
        with suppress(Http404):
            typed = unsaved_in(dict(kept.fields), request.user, table_id)
    return corner_page(request, table_id, typed)


@login_required
def message(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = MessageForm(posted(request))
    if form.is_bound and not form.submit(as_shown(chat.send_message, request, table_id)):
        return corner_page(request, table_id, message_form=form)
    return back_to_corner(table_id, "coach")


@login_required
def temperament(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = TemperamentForm(access_table(table_id), posted(request))
    if form.is_bound and not form.submit(as_shown(character.set_temperament, request, table_id)):
        return corner_page(request, table_id, temperament_form=form)
    return back_to_corner(table_id, "coach")


@require_POST
@login_required
def rehearse(request: SignedInRequest, table_id: int) -> HttpResponse:
    tried = {name: request.POST.get(name, "") for name in ("text", "temperament")}
    with refusal_shown(request):
        begin = as_shown(rehearsals.rehearse, request, table_id, day_only=True)
        return redirect(begin(**tried, rivals=request.POST.getlist("rivals")))
    return corner_holding(
        request, table_id, unsaved_in(request.POST.dict(), request.user, table_id)
    )


@require_POST
@login_required
def sharing(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = SharingForm(request.POST)
    if form.is_valid():
        with refusal_shown(request):
            as_shown(character.set_sharing, request, table_id)(**form.cleaned_data)
    return back_to_corner(table_id, "sharing")


def unsaved_in(sent: Mapping[str, Any], coach: User, table_id: int) -> dict[str, str]:
    """What the coach has typed or ticked in the coaching form, by the name of its field."""
    if text := harmless(sent.get("text", "")):
        return {"text": text}
    ticked = sent.get("temperament", "")
    # An old page may still have a former temperament ticked. That is no change by the coach.
    if ticked in ("", sent.get("saved")):
        return {}
    is_saved = ticked == access_own_seat(coach, table_id).temperament
    return {} if is_saved else {"temperament": ticked}


def corner_holding(request: SignedInRequest, table_id: int, typed: dict[str, str]) -> HttpResponse:
    """Redirect to the corner, with what was typed in its box. A reload then presses nothing."""
    if not typed:
        return redirect("seat", table_id)
    # Nothing is kept for someone who has no corner to come back to.
    access_own_seat(request.user, table_id)
    fields = [(name, harmless(value)) for name, value in typed.items()]
    address = reverse("message" if "text" in typed else "temperament", args=[table_id])
    return corner_with(keep_unsent(request.user, address, fields, "This has not been sent."))


def _kept_form(request: SignedInRequest) -> UnsentForm | None:
    try:
        unsent_id = UUID(request.GET.get("unsent", ""))
    except ValueError:
        return None
    own = UnsentForm.objects.filter(author=request.user, address__startswith=request.path)
    return own.filter(pk=unsent_id).first()


def _tried_in(rehearsal: Rehearsal, own: Seat) -> dict[str, str]:
    """The message or temperament that a rehearsal tried, if still unsaved for its night."""
    if rehearsal.night != own.tournament.coming_night:
        return {}
    if rehearsal.temperament != own.temperament:
        return {"temperament": rehearsal.temperament}
    sent = own.messages.filter(day=rehearsal.night, text=rehearsal.draft)
    if rehearsal.draft and not sent.exists():
        return {"text": rehearsal.draft}
    return {}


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
    context = {
        "table": own.tournament,
        "own_seat": own,
        "rehearsal": shown,
        "is_trial": bool(_tried_in(shown, own)),
        "stamp": stamp,
        "night": night,
        "debrief": debrief,
    }
    return render(request, "coaching/rehearsal.html", context)


@require_safe
@never_cache
@login_required
def scouting(request: SignedInRequest, table_id: int) -> HttpResponse:
    own = access_own_seat(request.user, table_id)
    context = {"table": own.tournament, "own_seat": own, "rivals": scout(own)}
    return render(request, "coaching/scouting.html", context)


@never_cache
@login_required
def post_mortem(request: SignedInRequest, table_id: int) -> HttpResponse:
    own, form = access_own_seat(request.user, table_id), PostMortemForm(posted(request))
    if form.submit(partial(post_mortems.ask, request.user, table_id)):
        return redirect("post_mortem", table_id)
    exchanges = list(post_mortems.post_mortems_of(own))
    closed = post_mortems.why_no_question(own)
    stamp = stamp_of(len(exchanges), closed)
    context = {
        "own_seat": own,
        "exchanges": exchanges,
        "form": form,
        "closed": closed,
        "stamp": stamp,
        "is_working": any(not exchange.done_at for exchange in exchanges),
    }
    return unchanged(request, stamp) or render(request, "coaching/post_mortem.html", context)


def as_shown(
    service: Callable[..., T], request: SignedInRequest, table_id: int, *, day_only: bool = False
) -> Callable[..., T]:
    """The service for this coach and table, held to what the posted form's page showed."""
    guarded = as_seen(service, day_only=day_only)
    return partial(guarded, request.user, table_id, **sent_version(request.POST))


def corner_button(
    service: Callable[..., None],
    panel: str | None = None,
    read: Callable[[QueryDict], dict[str, object]] = lambda post: {},
) -> Callable[..., HttpResponse]:
    """A `button` that leads back to the corner, and is refused if its page was out of date."""
    return button(as_seen(service), "seat", panel, lambda post: read(post) | sent_version(post))


def back_to_corner(table_id: int, panel: str) -> HttpResponse:
    return redirect(reverse("seat", args=[table_id], fragment=panel))


@never_cache
def corner_page(
    request: SignedInRequest, table_id: int, typed: dict[str, str] | None = None, **refused: Form
) -> HttpResponse:
    try:
        shown, ticket = overview_and_ticket(request, table_id)
    except Http404:
        # It may be a cup, where an entry has no corner.
        return unseated_page(request, table_id)
    own = shown.seat_of(request.user.pk)
    if own is None or own.state != Seat.State.SEATED:
        return unseated_page(request, table_id)
    table, closed = shown.table, why_closed(own)
    chronicle = Chronicle(Viewpoint.of_coach(table, own), shown.seats)
    corner = Corner(own, chronicle)
    # Asked first: work that ends while the page is read must not leave it stale with a ticket.
    is_busy = corner.is_busy
    stamp = Stamp.of(request, shown, closed, *corner.facts())
    if response := unchanged(request, stamp, shown.thinking):
        return response
    has = parts_had(request, stamp, chronicle)
    context = {
        "table": table,
        "overview": shown,
        "stamp": stamp,
        "has": has,
        "ticket": "" if is_busy else ticket,
        "own_seat": own,
        "corner": corner,
        "chronicle": chronicle,
        "focus": chosen_row(request, "agent", chronicle),
        "closed": closed,
        "page": number_in(request.GET, "page") or 1,
    }
    if not has.frame:
        debriefs = corner.latest_debriefs(most_nights(request), after=has.debriefs)
        context |= {"debriefs": debriefs} | _panels(request, own, typed)
    return render(request, "coaching/corner.html", context | refused)


def _panels(request: SignedInRequest, own: Seat, typed: dict[str, str] | None) -> dict[str, Any]:
    messages = chat.messages_of(own).prefetch_related("orders")
    initial = {"temperament": own.temperament} | (typed or {})
    return {
        "is_typed": bool(typed),
        "sharing_form": SharingForm(initial=vars(own)),
        "chat": Paginator(messages, MESSAGES_A_PAGE).get_page(request.GET.get("page")),
        "message_form": MessageForm(initial=initial),
        "temperament_form": TemperamentForm(own.tournament, initial=initial),
        "order_form": NewOrderForm(),
        "red_line_form": RedLineForm.at(own),
    }


def unseated_page(request: SignedInRequest, table_id: int) -> HttpResponse:
    """In place of the corner, for a seat that can't be coached or is an entry to a cup."""
    if (seat := latest_seat(request.user, table_id)) is None:
        raise Http404
    payout = getattr(seat, "payout", None)
    table, heats = seat.tournament, list(seat.heat_seats.select_related("tournament"))
    ahead = Seat.in_any_state.filter(tournament=table, state=Seat.State.WAITING, pk__lt=seat.pk)
    context = {"table": table, "seat": seat, "heats": heats, "ahead": ahead.count()}
    facts = (seat.pk, seat.state, seat.out, seat.disqualified, table.phase, payout and payout.state)
    closed_because = why_no_more_cash(table)
    places = [(one.pk, one.place) for one in heats]
    stamp = stamp_of(facts, context["ahead"], closed_because, places)
    context |= {"stamp": stamp, "closed_because": closed_because}
    return unchanged(request, stamp) or render(request, "coaching/unseated.html", context)
