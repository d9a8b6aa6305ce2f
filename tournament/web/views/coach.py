"""A coach's seats, money and preferences."""

from functools import partial
from typing import Final

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from tournament.models import User
from tournament.selectors import balances
from tournament.selectors.tables import seats_of, tables_of
from tournament.services import ledger, preferences
from tournament.services.mail import UNSUBSCRIBE_SALT
from tournament.web.forms.coaching import PreferencesForm
from tournament.web.views.base import SignedInRequest, posted

MOST_LISTED: Final = 50
LATEST_TRANSFERS: Final = 10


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
        "balance": balances.wallet_balance(user),
        "owed": balances.owed_to(user),
        "owing": balances.owed_by(user),
        "statement": map(balances.statement_line, balances.transfers_of(user)[:LATEST_TRANSFERS]),
        "allowance": ledger.PLAY_MONEY_CENTS,
    }
    return render(request, "home.html", context)


@require_POST
@login_required
def top_up(request: SignedInRequest) -> HttpResponse:
    ledger.top_up(request.user)
    return redirect("home")


@require_safe
@never_cache
@login_required
def statement(request: SignedInRequest) -> HttpResponse:
    transfers = Paginator(balances.transfers_of(request.user), MOST_LISTED)
    page = transfers.get_page(request.GET.get("page"))
    context = {
        "page": page,
        "statement": map(balances.statement_line, page),
        "balance": balances.wallet_balance(request.user),
        "owed": balances.owed_to(request.user),
        "owing": balances.owed_by(request.user),
    }
    return render(request, "statement.html", context)


@csrf_exempt
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, because mail scanners follow links.

    A mail provider's one-click POST (RFC 8058) has no cookies: the signed token is its proof.
    """
    try:
        user = get_object_or_404(User, pk=Signer(salt=UNSUBSCRIBE_SALT, sep=".").unsign(token))
    except BadSignature:
        raise Http404 from None
    if request.method == "POST":
        preferences.set_preferences(user, time_zone=user.time_zone, wants_mail=False)
        # So that a reload doesn't act again. The RFC lets no provider's POST be redirected.
        if "csrfmiddlewaretoken" in request.POST:
            return redirect("unsubscribe", token)
    return render(request, "unsubscribe.html", {"wants_mail": user.wants_mail})
