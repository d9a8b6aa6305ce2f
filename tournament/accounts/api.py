"""The caller's own account."""

from typing import Any

from rest_framework import serializers as s

from tournament.accounts import own_data, preferences, serializers, tokens
from tournament.accounts.models import User
from tournament.accounts.permissions import has_verified_email
from tournament.api.fields import Input, Line, Shape
from tournament.api.operations import Accounts, Caller, calls, operation
from tournament.coaching.serializers import Seat
from tournament.money import ledger
from tournament.money.balances import owed_to, total, wallet_balance
from tournament.tables.organizers import is_organizer
from tournament.tables.overview import seats_of, tables_of
from tournament.tables.serializers import Tournament


class Preferences(Input):
    time_zone = Line(required=False, allow_blank=True)
    wants_mail = s.BooleanField(required=False)

    sample = {"time_zone": "Europe/Paris"}


class Me(Accounts):
    @operation("Get your account", gives=serializers.Me)
    def get(self, request: Caller) -> object:
        return _account(request.user)

    @operation("Change your preferences", takes=Preferences, gives=serializers.Me)
    def patch(self, request: Caller, **changes: Any) -> object:
        user = request.user
        kept: dict[str, Any] = {"time_zone": user.time_zone, "wants_mail": user.wants_mail}
        preferences.set_preferences(user, **kept | changes)
        return _account(user)


class Closing(Input):
    username = Line(help_text="Your own, to show that you mean it.")

    sample = {"username": "not-mine"}


class OwnData(Shape):
    export = s.JSONField()


class Export(Accounts):
    @operation("Export your data", gives=OwnData)
    def get(self, request: Caller) -> object:
        return {"export": own_data.export_data(request.user)}


class Close(Accounts):
    post = calls(own_data.close_account, "Close your account, for good", takes=Closing)


class TopUp(Accounts):
    @operation("Top up your play money", gives=serializers.Me)
    def post(self, request: Caller) -> object:
        ledger.refill_wallet(request.user)
        return _account(request.user)


class Seats(Accounts):
    get = calls(seats_of, "List your seats", gives=Seat, paged=True)


class Tables(Accounts):
    get = calls(tables_of, "List the tournaments that you run", gives=Tournament, paged=True)


class Tokens(Accounts):
    @operation(
        "List your tokens",
        description="They are made only on the site, so that a leaked one can't make another.",
        gives=serializers.Token,
        many=True,
    )
    def get(self, request: Caller) -> object:
        return request.user.tokens.select_related("seat")


class Token(Accounts):
    delete = calls(tokens.revoke, "Revoke a token")


def _account(user: User) -> dict[str, object]:
    return vars(user) | {
        "email_verified": has_verified_email(user),
        "is_organizer": is_organizer(user),
        "play_cents": wallet_balance(user),
        "owed_cents": total(owed_to(user)),
    }
