"""What the views share."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict

from tournament.errors import Refusal
from tournament.models import User


class SignedInRequest(HttpRequest):
    user: User


def posted(request: HttpRequest) -> QueryDict | None:
    """The data for a form: None, which leaves it unbound, unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def unchanged(request: HttpRequest, stamp: str) -> HttpResponse | None:
    """The answer to a live page's poll, if it has seen this stamp already."""
    if request.headers.get("HX-Request") and request.GET.get("seen") == stamp:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return None


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[None]:
    """For a button: there is no form to keep, so the next page says why nothing happened."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))
