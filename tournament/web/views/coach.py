"""A coach's balance, and taking a seat."""

from functools import partial
from typing import Final

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from tournament.access import access_table
from tournament.selectors.balances import statement, wallet_balance
from tournament.selectors.tables import overview, seats_of
from tournament.services import entering, ledger
from tournament.web.forms.coaching import EntryForm
from tournament.web.views.base import SignedInRequest, posted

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
