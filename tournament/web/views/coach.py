"""A coach's balance, and taking a seat."""

from functools import partial
from typing import Final

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tournament.access import access_table, is_invited
from tournament.models import Tournament, User
from tournament.selectors.balances import statement, wallet_balance
from tournament.selectors.tables import overview, seats_of, tables_of, was_removed
from tournament.services import entering, ledger, preferences
from tournament.services.mail import UNSUBSCRIBE_SALT
from tournament.web.forms.coaching import EntryForm, PreferencesForm
from tournament.web.views.base import SignedInRequest, posted

MOST_LISTED: Final = 50


@login_required
def home(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = PreferencesForm(
        posted(request), initial={"time_zone": user.time_zone, "wants_mail": user.wants_mail}
    )
    if form.submit(partial(preferences.set_preferences, user)):
        messages.success(request, "Saved.")
        return redirect("home")
    context = {
        "form": form,
        "organized": tables_of(user)[:MOST_LISTED],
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
    if was_removed(request.user, table_id):
        return redirect("seat", table_id)
    form = EntryForm(table, posted(request))
    invitation = request.GET.get("invitation", "")
    form.submit(partial(entering.enter, request.user, table_id, invitation=invitation))
    if seat := table.seats.filter(coach=request.user).first():
        preferences.learn_time_zone(request.user, request.POST.get("browser_zone", ""))
        return redirect(seat)
    context = {
        "table": table,
        "overview": overview(table),
        "form": form,
        "invited": is_invited(request.user, table, invitation),
        "sequel": Tournament.objects.filter(follows=table).first(),
        "balance": wallet_balance(request.user),
    }
    return render(request, "enter.html", context)


def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Needs no sign-in. It asks first, because mail scanners follow links."""
    try:
        user = get_object_or_404(User, pk=Signer(salt=UNSUBSCRIBE_SALT, sep=".").unsign(token))
    except BadSignature:
        raise Http404 from None
    if request.method == "POST":
        preferences.set_preferences(user, time_zone=user.time_zone, wants_mail=False)
    return render(request, "unsubscribe.html", {"wants_mail": user.wants_mail})
