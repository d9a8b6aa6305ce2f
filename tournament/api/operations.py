"""An operation, described once: that checks its request, shapes its reply and documents it."""

import re
from collections.abc import Callable
from functools import cache, wraps
from http import HTTPStatus
from typing import Any, ClassVar, Final, NoReturn

from django.utils.text import slugify
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema, inline_serializer
from rest_framework import pagination
from rest_framework.exceptions import (
    AuthenticationFailed,
    NotAuthenticated,
    NotFound,
    PermissionDenied,
    ValidationError,
)
from rest_framework.fields import URLField
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from arena.chain import canonical, digest_of
from tournament.accounts.models import Token, User
from tournament.api import idempotency
from tournament.api.errors import Error
from tournament.api.fields import Input, Line, Shape

Handler = Callable[..., Any]

KEY: Final = "Idempotency-Key"
KEY_PARAMETER: Final = OpenApiParameter(
    KEY,
    location=OpenApiParameter.HEADER,
    description="Up to 255 characters. For a day, the same request with the same key does nothing"
    " more, and gets the first reply again.",
)
CURSOR_PARAMETER: Final = OpenApiParameter("cursor", description="Follow `next` for it.")


class Caller(Request):
    user: User
    auth: Token


class Public(APIView):
    tag: ClassVar[str] = "watching"
    # For the shape of a page's rows. A handler may set it.
    context: dict[str, Any] = {}
    # The methods in which a seat's token acts for its owner. In any other, it is a stranger's.
    for_a_seats_token: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        extend_schema(tags=[cls.tag])(cls)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        try:
            super().initial(request, *args, **kwargs)
        except (AuthenticationFailed, NotAuthenticated, PermissionDenied):
            # The framework counts only the requests that it lets in.
            self.check_throttles(request)
            raise

    def permission_denied(
        self, request: Request, message: str | None = None, code: str | None = None
    ) -> NoReturn:
        if request.auth and not request.user.is_authenticated:
            message = "That token is limited to one seat. This takes one of your account's."
        super().permission_denied(request, message, code)


class Private(Public):
    permission_classes = (IsAuthenticated,)


class Accounts(Private):
    tag = "account"


class Coaching(Private):
    tag = "coaching"


class AtTheSeat(Coaching):
    """It reads and changes nothing but the caller's seat at this table."""

    for_a_seats_token = ("GET", "HEAD", "POST", "PUT", "DELETE")


class Organizing(Private):
    tag = "organizing"


class NewestFirst(pagination.CursorPagination):
    ordering = "-id"
    page_size = 50

    def decode_cursor(self, request: Request) -> pagination.Cursor | None:
        cursor = super().decode_cursor(request)
        # The framework would hand any text to the database as an id.
        position = cursor and cursor.position
        if position is not None and not re.fullmatch("[0-9]{1,18}", str(position)):
            raise NotFound(self.invalid_cursor_message)
        return cursor


def operation(
    summary: str,
    *,
    description: str = "",
    takes: type[Input] | None = None,
    query: type[Shape] | None = None,
    gives: type[Shape] | None = None,
    many: bool = False,
    paged: bool = False,
    created: bool = False,
    idempotent: bool = False,
    first: Handler | None = None,
) -> Callable[[Handler], Handler]:
    """The handler gets the route's ids and the checked fields, and returns what `gives` reads.

    `first` is a service that may refuse, and is too slow for an Idempotency-Key's transaction.
    If it returns anything, the handler gets that in place of the fields.
    """
    status = HTTPStatus.CREATED if created else HTTPStatus.OK if gives else HTTPStatus.NO_CONTENT

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def serve(view: Public, request: Caller, **ids: Any) -> Response:
            # An operation that takes nothing refuses a field, as the others refuse a strange one.
            fields = _checked(takes, request.data) if takes else _checked(Input, request.data or {})
            fields |= _checked(query, request.query_params) if query else {}
            key = _key_of(request) if idempotent else None
            if first and not (key and idempotency.is_used(request.user, key)):
                fields = first(request.user, **ids, **fields) or fields

            def act() -> Any:
                outcome = handler(view, request, **ids, **fields)
                if gives and paged:
                    pages = NewestFirst()
                    page: list[Any] | None = pages.paginate_queryset(outcome, request)
                    rows = gives(page, many=True, context=view.context).data
                    return pages.get_paginated_response(rows).data
                return gives(outcome, many=many).data if gives else None

            if key:
                return Response(_once(request, key, act), status)
            return Response(act(), status)

        reply = gives and (_page_of(gives) if paged else gives(many=many))
        parameters: list[Any] = [query] if query else []
        return extend_schema(
            operation_id=slugify(summary).replace("-", "_"),
            summary=summary,
            description=description,
            parameters=parameters + [KEY_PARAMETER] * idempotent + [CURSOR_PARAMETER] * paged,
            request=takes,
            examples=[OpenApiExample("Sample", takes.sample, request_only=True)] if takes else [],
            responses={status.value: reply, "4XX": Error},
        )(serve)

    return decorate


def calls(service: Handler, summary: str, **described: Any) -> Handler:
    """An operation that only hands the caller, the ids and the fields to a service."""

    def handler(view: APIView, request: Caller, **arguments: Any) -> Any:
        return service(request.user, **arguments)

    return operation(summary, **described)(handler)


class Seen(Shape):
    version = Line(
        required=False,
        allow_blank=True,
        help_text="A `version` that you were given for what this changes. If that has changed"
        " since, or a coach's day or seat has, nothing is done and the reply is 409.",
    )


def _checked(shape: type[Shape], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _key_of(request: Caller) -> str:
    key = request.headers.get(KEY, "")
    if not (len(key) <= 255 and key.isprintable()):
        raise ValidationError({KEY: "It is up to 255 printable characters."})
    return key


def _once(request: Caller, key: str, act: Callable[[], Any]) -> Any:
    return idempotency.once(
        request.user, key, digest_of(canonical([request.path, request.data])), act
    )


@cache
def _page_of(shape: type[Shape]) -> Any:
    links = {name: URLField(allow_null=True) for name in ("next", "previous")}
    return inline_serializer(f"{shape.__name__}Page", {**links, "results": shape(many=True)})
