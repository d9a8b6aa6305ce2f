"""What the pages' views share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from arena.text import harmless
from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.tables.models import Tournament


class SignedInRequest(HttpRequest):
    user: User


def posted(request: HttpRequest) -> QueryDict | None:
    """The data for a form: None, which leaves it unbound, unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def number_in(query: QueryDict, name: str) -> int | None:
    """None unless it is a whole number that a database's column can hold."""
    typed = query.get(name, "")
    return int(typed) if typed.isdecimal() and len(typed) <= 18 else None


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[None]:
    """Show a button's refusal as a message on the next page, since it has no form to show it on."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, with_typed(str(refusal), request, "reference"))


def with_typed(sentence: str, request: HttpRequest, field: str) -> str:
    """Add what was typed to the sentence, since its box may be gone from the next page."""
    typed = harmless(request.POST.get(field, ""))
    return f"{sentence} You had typed: {typed}" if typed else sentence


def button(
    service: Callable[..., None],
    back_to: str,
    panel: str | None = None,
    read: Callable[[QueryDict], Mapping[str, object]] = lambda post: {},
) -> Callable[..., HttpResponse]:
    """A view that hands the route's ids, and whatever `read` finds in the POST, to a service."""

    @require_POST
    @login_required
    def view(request: SignedInRequest, table_id: int, **ids: int) -> HttpResponse:
        with refusal_shown(request):
            service(request.user, table_id, **ids, **read(request.POST))
            return redirect(reverse(back_to, args=[table_id], fragment=panel))
        return redirect(back_to, table_id)

    return view


def download(body: bytes, content_type: str, table: Tournament, extension: str) -> HttpResponse:
    return attachment(body, content_type, f"nightpact-{table.pk}.{extension}")


def attachment(body: bytes, content_type: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, name)
    return HttpResponse(body, content_type, headers={"Content-Disposition": str(disposition)})


def sent_version(post: QueryDict) -> dict[str, Any]:
    """The version of what the page showed, as its `version_field` sent it."""
    return {"version": post.get("version", "")}
