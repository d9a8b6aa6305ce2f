from functools import partial
from typing import Final

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from tournament.access import access_own_seat, access_table
from tournament.selectors.balances import statement, wallet_balance
from tournament.selectors.chats import messages_of, pending_answer
from tournament.selectors.matches import nights_of
from tournament.selectors.tables import overview, seats_of
from tournament.services import coaching, entering, ledger
from tournament.web.forms.coaching import EntryForm, MessageForm, ReadyForm, TemperamentForm
from tournament.web.views.base import SignedInRequest, posted, refusal_shown, unchanged

MOST_LISTED: Final = 50


@require_safe
@login_required
def home(request: SignedInRequest) -> HttpResponse:
    context = {
        "seats": seats_of(request.user)[:MOST_LISTED],
        "balance": wallet_balance(request.user),
        "statement": statement(request.user, MOST_LISTED),
        "allowance": ledger.PLAY_MONEY_CENTS,
    }
    return render(request, "home.html", context)


@require_POST
@login_required
def top_up(request: SignedInRequest) -> HttpResponse:
    ledger.top_up(request.user)
    return redirect("home")


@login_required
def enter(request: SignedInRequest, table_id: int) -> HttpResponse:
    table = access_table(table_id)
    form = EntryForm(table, posted(request))
    form.submit(partial(entering.enter, request.user, table_id))
    if seat := table.seats.filter(coach=request.user).first():
        return redirect(seat)
    context = {
        "table": table,
        "overview": overview(table),
        "form": form,
        "balance": wallet_balance(request.user),
    }
    return render(request, "enter.html", context)


@require_safe
@login_required
def seat(request: SignedInRequest, table_id: int) -> HttpResponse:
    return _seat_page(request, table_id)


@login_required
def message(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = MessageForm(posted(request))
    if not form.is_bound or form.submit(partial(coaching.send_message, request.user, table_id)):
        return redirect("seat", table_id)
    return _seat_page(request, table_id, message_form=form)


@login_required
def temperament(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = TemperamentForm(access_table(table_id), posted(request))
    if not form.is_bound or form.submit(partial(coaching.set_temperament, request.user, table_id)):
        return redirect("seat", table_id)
    return _seat_page(request, table_id, temperament_form=form)


@require_POST
@login_required
def ready(request: SignedInRequest, table_id: int) -> HttpResponse:
    form = ReadyForm(request.POST)
    if form.is_valid():
        with refusal_shown(request):
            coaching.set_ready(request.user, table_id, **form.cleaned_data)
    return redirect("seat", table_id)


@never_cache
def _seat_page(request: SignedInRequest, table_id: int, **refused: Form) -> HttpResponse:
    seat = access_own_seat(request.user, table_id)
    table, pending = seat.tournament, pending_answer(seat)
    shown = overview(table)
    chat = Paginator(messages_of(seat), MOST_LISTED).get_page(request.GET.get("page"))
    closed = coaching.why_closed(seat)
    stamp = shown.stamp(chat.paginator.count, pending and (pending.pk, pending.failures), closed)
    if response := unchanged(request, stamp):
        return response
    context = {
        "table": table,
        "overview": shown,
        "stamp": stamp,
        "nights": nights_of(table, reader=seat),
        "own_seat": seat,
        "closed": closed,
        "chat": chat,
        "pending": pending,
        "message_form": MessageForm(),
        "temperament_form": TemperamentForm(table, initial={"temperament": seat.temperament}),
    }
    return render(request, "seat/page.html", context | refused)
