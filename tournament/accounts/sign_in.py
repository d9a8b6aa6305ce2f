"""Signing up and signing in."""

import logging
from datetime import timedelta
from typing import Any, Final
from urllib.parse import urlencode, urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import get_next_redirect_url
from allauth.account.views import EmailView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.core.signing import BadSignature, TimestampSigner
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from tournament.accounts.models import User
from tournament.money.ledger import open_wallet
from tournament.tables.access import access_table
from tournament.tables.models import Phase, Tournament
from tournament.web.routes import absolute

LINK_LIFE: Final = timedelta(days=7)
LINK_SALT: Final = "demo sign-in"
AFTER_VERIFYING: Final = "after_verifying"
SENT: Final = "account/messages/email_confirmation_sent.txt"
UNSENT: Final = "The email could not be sent. Ask for it again later."
TOO_SOON: Final = "No link was sent, as one was asked for in the last three minutes."

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": "That email address and password don't match an account.",
        "username_password_mismatch": "That username and password don't match an account.",
        "email_taken": "An account already has this address. Sign in, or reset its password.",
        "duplicate_email": "Your account already has this address.",
        "enter_current_password": "That is not your current password.",
    }

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit)
        if commit:
            open_wallet(user)
        return user

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        """The link itself says where they were going, as it may be opened in another browser."""
        link: str = super().get_email_confirmation_url(request, emailconfirmation)
        target = get_next_redirect_url(request) or request.session.get(AFTER_VERIFYING)
        return f"{link}?{urlencode({'next': target})}" if target else link

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A mail server that is down must not fail a sign-up."""
        links = {name: _on_the_site(url) for name, url in context.items() if name.endswith("_url")}
        try:
            super().send_mail(template_prefix, email, context | links)
        except OSError as error:
            logger.warning("The mail server is not answering: %s", error)
            messages.error(self.request, UNSENT)
            self.request.has_unsent_mail = True

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str = "",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """allauth would go on to say that an email which failed was sent."""
        if not (message_template == SENT and hasattr(request, "has_unsent_mail")):
            super().add_message(request, level, message_template, *args, **kwargs)


class EmailAddressesView(EmailView):  # type: ignore[misc]
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """allauth says nothing when it holds back a link that was asked for too soon."""
        response: HttpResponse = super().post(request, *args, **kwargs)
        if "action_send" in request.POST and not messages.get_messages(request):
            messages.error(request, TOO_SOON)
        return response


def _on_the_site(link: str) -> str:
    """allauth's link is to the host of the request."""
    return absolute(urlsplit(link)._replace(scheme="", netloc="").geturl())


def return_here_once_verified(request: HttpRequest) -> None:
    """Remember this page, so that a verification link that is sent again leads back to it."""
    request.session[AFTER_VERIFYING] = request.get_full_path()


def sign_in_path(user: User, table: Tournament) -> str:
    token = TimestampSigner(salt=LINK_SALT, sep=".").sign(str(user.pk))
    return reverse("demo_sign_in", args=[table.pk, token])


def demo_sign_in(request: HttpRequest, table_id: int, token: str) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    try:
        user_id = TimestampSigner(salt=LINK_SALT, sep=".").unsign(token, max_age=LINK_LIFE)
    except BadSignature:
        raise Http404 from None
    user, table = get_object_or_404(User, pk=user_id, is_active=True), access_table(table_id)
    login(request, user)
    if seat := table.seats.filter(coach=user).first():
        return redirect(seat)
    if table.phase == Phase.OPEN and table.organizer != user:
        return redirect("enter", table.pk)
    return redirect(table)
