"""A person's tokens for the API."""

from functools import partial
from typing import Final

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournament.services.tokens import MOST_TOKENS, issue, revoke
from tournament.web.forms.coaching import TokenForm
from tournament.web.once import has_acted
from tournament.web.views.base import SignedInRequest, posted

MADE_ALREADY: Final = (
    "That token has been made already, and can't be shown again."
    " If you didn't copy it, revoke it and make another."
)


@never_cache
@login_required
def tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.submit(partial(issue, request.user)):
        # Shown in this reply, as a redirect would have to store it somewhere.
        form, secret = TokenForm(), form.outcome
        has_acted(request, tell_a_twin=MADE_ALREADY)
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    return render(request, "tokens.html", context | {"most_tokens": MOST_TOKENS})


@require_POST
@login_required
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    revoke(request.user, token_id)
    return redirect("tokens")
