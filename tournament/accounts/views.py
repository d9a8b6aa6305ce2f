"""A user's own pages: their seats and preferences, their tokens, and unsubscribing."""

import json
from functools import partial
from typing import Final

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core.serializers.json import DjangoJSONEncoder
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from tournament.accounts import own_data, preferences
from tournament.accounts.forms import ClosingForm, PreferencesForm, TokenForm
from tournament.accounts.models import User
from tournament.accounts.tokens import MOST_TOKENS, account_tokens, issue, revoke
from tournament.money import balances, ledger
from tournament.notices.mail import UNSUBSCRIBE_SALT
from tournament.tables.overview import seats_of, tables_of
from tournament.web.once import has_acted
from tournament.web.shortcuts import SignedInRequest, attachment, posted

MOST_LISTED: Final = 50
LATEST_TRANSFERS: Final = 10

MADE_ALREADY: Final = (
    "That token has been made already, and can't be shown again."
    " If you didn't copy it, revoke it and make another."
)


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
        "seats": seats_of(user)[:MOST_LISTED],
        "balance": balances.wallet_balance(user),
        "owed": balances.owed_to(user),
        "owing": balances.owed_by(user),
        "statement": map(balances.statement_line, balances.transfers_of(user)[:LATEST_TRANSFERS]),
        "allowance": ledger.PLAY_MONEY_CENTS,
    }
    return render(request, "accounts/home.html", context)


@require_safe
@never_cache
@login_required
def export(request: SignedInRequest) -> HttpResponse:
    data = json.dumps(own_data.export_data(request.user), cls=DjangoJSONEncoder, indent=1)
    return attachment(data.encode(), "application/json", "nightpact-account.json")


@never_cache
@login_required
def close(request: SignedInRequest) -> HttpResponse:
    form = ClosingForm(posted(request))
    if form.submit(partial(own_data.close_account, request.user)):
        logout(request)
        messages.success(request, "Your account is closed.")
        return redirect("front")
    context = {"form": form, "reasons": own_data.reasons_to_stay(request.user)}
    return render(request, "accounts/close.html", context)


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
        # Redirect only a browser: RFC 8058 forbids it for a mail provider's one-click POST.
        if "csrfmiddlewaretoken" in request.POST:
            return redirect("unsubscribe", token)
    return render(request, "accounts/unsubscribe.html", {"wants_mail": user.wants_mail})


@never_cache
@login_required
def tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.submit(partial(issue, request.user)):
        # Shown in this reply, as a redirect would have to store it somewhere.
        form, secret = TokenForm(), form.outcome
        has_acted(request, tell_a_twin=MADE_ALREADY)
    context = {
        "form": form,
        "secret": secret,
        "tokens": request.user.tokens.all(),
        "most_tokens": MOST_TOKENS,
        "has_room": account_tokens(request.user).count() < MOST_TOKENS,
    }
    return render(request, "accounts/tokens.html", context)


@require_POST
@login_required
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    revoke(request.user, token_id)
    return redirect("tokens")
