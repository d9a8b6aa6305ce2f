"""A form that arrives after its session has ended: nothing is done, and nothing typed is lost.

Each form names the account that it was drawn for. What was typed is kept for that account alone,
which is shown it and asked whether to send it.
"""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any, Final
from urllib.parse import unquote
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.signing import BadSignature, Signer
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import resolve, reverse
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournament.accounts.models import User
from tournament.web.models import UnsentForm
from tournament.web.routes import page_of, route_of
from tournament.web.shortcuts import SignedInRequest
from tournament.web.submissions import keep_unsent

AUTHOR_FIELD: Final = "drawn_for"
KEPT_FIELD: Final = "unsent"
SIGNED_OUT: Final = "You had been signed out, so nothing was done."
EXPIRED: Final = "That page had expired, so nothing was done."
# With one of these, the launch form is only drawn again.
ONLY_REDRAW: Final = frozenset({"requote", "to_game", "to_preset"})
# A page fills these in. A form with nothing else is only a button, and there is nothing to keep.
NOT_TYPED: Final = frozenset(
    {
        *("pinned", "on", "ready", *ONLY_REDRAW),
        *("night", "version", "saved", "digest", "quoted", "browser_zone"),
        *("agent", "based_on", "lines", "add", "remove", "first", "ticked", "wait", "role"),
    }
)
# What sending a kept form does, by its route. Any other is shown without a button. So leave out a
# route that does opposite things, such as Pin and Unpin: no one label is true of it.
BUTTONS: Final = {
    "message": "Send the message",
    "temperament": "Change temperament",
    "rehearse": "Rehearse",
    "write_order": "Add the order",
    "edit_order": "Save the order",
    "post_mortem": "Send the message",
    "keep_lesson": "Keep the lesson",
    "agents": "Make the agent",
    "edit_agent": "Save the agent",
    "edit_playbook": "Send the playbook",
    "edit_plan": "Save the plan",
    "draw_line": "Draw the red line",
    "erase_line": "Remove the red line",
    "put_line_first": "Put the red line first",
    "sharing": "Save what the replay may show",
    "enter": "Pay and take the seat",
    "launch": "Launch",
    "disqualify": "Disqualify",
    "clubs": "Found the club",
    "describe_club": "Save the club",
    "announce": "Announce it",
    "ban": "Ban them",
    "begin_season": "Begin the season",
    "console": "Extend the day",
    "books": "Add it to the pot",
    "record_payment": "Record as paid",
    "record_payout": "Record as paid out",
    "spending": "Raise the cap",
    "tokens": "Make a token",
    "home": "Save your preferences",
}
LABELS: Final = {"cents": "amount", "text": "your words"}


def signature_of(user: User) -> str:
    return Signer(salt=AUTHOR_FIELD).sign(str(user.pk))


def author_id(request: HttpRequest) -> int | None:
    """Whom the form was drawn for. Another site can't forge it, and so can have nothing kept."""
    try:
        return int(Signer(salt=AUTHOR_FIELD).unsign(request.POST.get(AUTHOR_FIELD, "")))
    except BadSignature:
        return None


def kept_id(request: HttpRequest) -> str | None:
    """The id of the kept form that this request sends again."""
    try:
        return str(UUID(request.POST.get(KEPT_FIELD, "")))
    except ValueError:
        return None


def turn_back(request: HttpRequest, reason: str) -> HttpResponse:
    """Do nothing, say why, and keep whatever was typed."""
    address = request.get_full_path()
    if request.path.startswith("/accounts/"):
        # These hold passwords, which are never kept.
        messages.error(request, reason)
        return redirect(address)
    fields = [
        (name.replace("\0", ""), value.replace("\0", " "))
        for name, values in request.POST.lists()
        for value in values
        if name not in ("csrfmiddlewaretoken", AUTHOR_FIELD, KEPT_FIELD)
    ]
    author = User.objects.filter(pk=author_id(request) or 0, is_active=True).first()
    if author is None or not _typed(fields):
        messages.error(request, reason)
        return redirect(page_of(address))
    kept = keep_unsent(author, address, fields, reason)
    if not request.user.is_authenticated:
        messages.error(request, f"{reason} Sign in, and you can send what you typed.")
    return redirect("unsent", kept.pk)


class KeepUnsentForms(MiddlewareMixin):
    """Steps in before `login_required`, which would drop the form."""

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        needs_an_account = request.method == "POST" and hasattr(view, "login_url")
        if needs_an_account and not request.user.is_authenticated and author_id(request):
            return turn_back(request, SIGNED_OUT)
        return None


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in changes the CSRF secret, so every page that was open before it ends here."""
    is_signed_in = request.user.is_authenticated
    if is_signed_in and route_of(request) in ("account_login", "account_signup"):
        # A second click, after the first had signed them in. These pages send them on.
        target = request.POST.get("next") or request.GET.get("next")
        return redirect(reverse(route_of(request), query={"next": target} if target else None))
    if author_id(request) is None:
        return render(request, "403_csrf.html", status=HTTPStatus.FORBIDDEN)
    return turn_back(request, EXPIRED if is_signed_in else SIGNED_OUT)


@require_safe
@never_cache
@login_required
def unsent(request: SignedInRequest, unsent_id: UUID) -> HttpResponse:
    kept = UnsentForm.objects.filter(pk=unsent_id, author=request.user).first()
    if kept is None:
        return render(request, "forms/unsent.html", status=HTTPStatus.NOT_FOUND)
    route = resolve(unquote(kept.address.partition("?")[0])).url_name or ""
    if route == "ready":
        # Ready never sends what was typed. It only carries it, so it goes back into its box.
        messages.error(request, kept.reason)
        return corner_with(kept)
    button = BUTTONS.get(route)
    context = {
        "kept": kept,
        "typed": _typed(kept.fields),
        "button": "Back to the form" if ONLY_REDRAW & dict(kept.fields).keys() else button,
        "page": page_of(kept.address),
    }
    return render(request, "forms/unsent.html", context)


def corner_with(kept: UnsentForm) -> HttpResponse:
    """To the corner, with the kept words in their box, unsent."""
    return redirect(f"{page_of(kept.address)}?unsent={kept.pk}")


def _typed(fields: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The fields that a person typed, each with a label."""
    return [
        (LABELS.get(name, name.removesuffix("_cents").replace("_", " ")), value)
        for name, value in fields
        if value.strip() and name not in NOT_TYPED
    ]
