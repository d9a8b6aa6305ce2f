"""However often a press of a button arrives, it acts once.

The CSRF token is masked anew each time that a page is drawn, so the sender, the address and the
whole form name one press. The first request claims it. Any other, which is called a twin, waits and
gets the same answer.
"""

import json
import time
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus
from typing import Any, Final

from django.contrib import messages
from django.contrib.auth import login
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from tournament.web import submissions, unsent
from tournament.web.models import Submission
from tournament.web.routes import route_of

# Routes whose action can be undone, and so done again. Other routes ignore a repeat for a day.
CAN_BE_UNDONE: Final = frozenset(
    {
        *("enter", "withdraw", "checkout", "ready", "temperament", "sharing", "home", "top_up"),
        *("edit_order", "pin_order", "restore_order", "delete_order", "clear_orders"),
        *("edit_plan", "delete_plan", "clear_plan", "draw_line", "erase_line", "put_line_first"),
        *("write_order", "draw_offered", "save_seat", "restore_version"),
        *("join_club", "leave_club", "describe_club", "set_role", "ban", "add_hook"),
        *("pause", "resume", "repeat", "hide_name", "hide_message", "account_email"),
    }
)
LONGEST_WAIT_SECONDS: Final = 10
POLL_SECONDS: Final = 0.1
# A twin that comes later than this is no double click, and is told that it did nothing.
DOUBLE_CLICK: Final = timedelta(seconds=10)
SENT_ALREADY: Final = "You had sent that already, so it was not done again."
FATE_UNKNOWN: Final = (
    "The site broke off while it was working on that, so it may or may not have been done."
    " Check before you send it again."
)

_CLAIM: Final = "nightpact.claim"
_ACTED: Final = "nightpact.acted"


def has_acted(request: HttpRequest, *, tell_a_twin: str = "") -> None:
    """For a view that has changed something, and yet may answer with a page or a refusal.

    Any other view is taken to have acted if, and only if, it redirects without an error. A route
    that can be undone must redirect: its claim doesn't last, so a reload would act again.
    """
    request.META[_ACTED] = tell_a_twin


class OncePerPress:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if _CLAIM in request.META:
            _settle(request, response, *request.META[_CLAIM])
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if not _is_a_press(request, view):
            return None
        key, can_be_undone = _key_of(request), route_of(request) in CAN_BE_UNDONE
        for _poll in range(round(LONGEST_WAIT_SECONDS / POLL_SECONDS)):
            first, is_ours = submissions.claim(key, request.user.pk, can_be_undone=can_be_undone)
            if is_ours:
                request.META[_CLAIM] = first, len(_pending_messages(request))
                return None
            if first.done_at:
                return _answer_again(request, first, timezone.now() - first.done_at)
            if first.held_until <= timezone.now():
                return unsent.turn_back(request, FATE_UNKNOWN)
            # The first may be waiting for a model, and will need a connection afterwards.
            connection.close()
            time.sleep(POLL_SECONDS)
        # A browser that still waits sends the form again. One that has left frees this thread.
        return HttpResponseRedirect(request.get_full_path(), preserve_request=True)


def _is_a_press(request: HttpRequest, view: Any) -> bool:
    return (
        request.method == "POST"
        # The API has its Idempotency-Key, and a webhook's news is heard once.
        and not getattr(view, "csrf_exempt", False)
        # Signing in twice does no harm, and each answer must carry its own cookie.
        and route_of(request) != "account_login"
        # `login_required` will only send them to sign in.
        and (request.user.is_authenticated or not hasattr(view, "login_url"))
        and bool(request.POST.get("csrfmiddlewaretoken"))
    )


def _key_of(request: HttpRequest) -> str:
    form = dict(request.POST.lists())
    if unsent.kept_id(request):
        # A kept form is one press, in however many tabs it is shown.
        del form["csrfmiddlewaretoken"]
    press = json.dumps([request.user.pk, request.get_full_path(), form], sort_keys=True)
    return salted_hmac("submission", press, algorithm="sha256").hexdigest()


def _settle(request: HttpRequest, response: HttpResponse, claimed: Submission, old: int) -> None:
    """`old` is how many messages were pending before the view ran."""
    said = _pending_messages(request)[old:]
    # Signing up stands even if its email couldn't be sent.
    has_signed_up = claimed.sender_id is None and request.user.is_authenticated
    is_refused = any(level >= messages.ERROR for level, _ in said) and not has_signed_up
    if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
        submissions.abandon(claimed)
    elif _ACTED in request.META or (response.has_header("Location") and not is_refused):
        if note := request.META.get(_ACTED):
            said.append((messages.WARNING, note))
        location = response.get("Location") or request.get_full_path()
        submissions.finish(claimed, request.user.pk, location, said)
        if request.user.pk and (kept_id := unsent.kept_id(request)):
            submissions.drop_unsent(request.user.pk, kept_id)
    else:
        submissions.release(claimed)


def _answer_again(request: HttpRequest, first: Submission, since: timedelta) -> HttpResponse:
    # The browser has dropped the first answer to signing up, and the session's cookie with it.
    newcomer = first.sender if route_of(request) == "account_signup" else None
    password = request.POST.get("password1", "")
    if newcomer and newcomer.is_active and newcomer.check_password(password):
        login(request, newcomer)
    said = first.messages or ([(messages.INFO, SENT_ALREADY)] if since > DOUBLE_CLICK else [])
    pending = _pending_messages(request)
    for level, words in said:
        if (level, words) not in pending:
            messages.add_message(request, level, words)
    return HttpResponseRedirect(first.location)


def _pending_messages(request: HttpRequest) -> list[tuple[int, str]]:
    """The level and words of each message for the next page. This doesn't use them up."""
    storage: Any = messages.get_messages(request)
    if storage.used:
        return []
    pending = [(message.level, str(message)) for message in storage]
    storage.used = False
    return pending
