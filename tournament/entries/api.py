"""Taking a seat, paying for it, and giving it up."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from tournament.api.fields import Count, Input, Line, Prose
from tournament.api.operations import Caller, Coaching, Seen, calls, operation
from tournament.coaching import character
from tournament.coaching.api import changes
from tournament.coaching.serializers import SeatDetail
from tournament.coaching.versions import as_seen
from tournament.entries import checkout, entering
from tournament.money.serializers import Bill
from tournament.tables.access import access_own_seat
from tournament.tables.overview import latest_seat


class Entry(Input):
    agent = Count(required=False, help_text="One of `me/agents/`. It brings what you leave out.")
    name = Line(required=False, help_text="Needed without `agent`.")
    keep = s.BooleanField(required=False, help_text="Save a new agent for later tables.")
    persona = Prose(required=False, allow_blank=True, help_text="At a table on a model.")
    temperament = Line(required=False, allow_blank=True, help_text="Needed for a bot.")
    program = s.BooleanField(required=False, help_text="At an open table: your program plays.")
    shares_thoughts = s.BooleanField(required=False)
    wait = s.BooleanField(required=False, help_text="If it is full, join the waiting list.")
    invitation = Line(required=False, allow_blank=True)

    sample = {"name": "Marlowe", "temperament": "Saint"}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.keys() & {"name", "agent"}:
            raise s.ValidationError({"name": "This field is required."})
        return attrs


class Sharing(Input):
    shares_thoughts = s.BooleanField(required=False)
    shares_coaching = s.BooleanField(required=False)

    sample = {"shares_thoughts": True}


class Seat(Coaching):
    for_a_seats_token = ("GET", "HEAD")

    post = calls(
        entering.enter,
        "Enter a tournament",
        description="For real money the seat comes back `held`, until it is paid for.",
        takes=Entry,
        gives=SeatDetail,
        created=True,
        idempotent=True,
        first=entering.screen,
    )
    delete = changes(entering.withdraw, "Withdraw before the start")

    @operation("Get your seat", gives=SeatDetail)
    def get(self, request: Caller, table_id: int) -> object:
        if seat := latest_seat(request.user, table_id):
            return seat
        raise Http404

    @operation("Choose what the replay may show", takes=Sharing, query=Seen, gives=SeatDetail)
    def patch(self, request: Caller, table_id: int, **given: Any) -> object:
        seat = access_own_seat(request.user, table_id)
        kept = {"shares_thoughts": seat.shares_thoughts, "shares_coaching": seat.shares_coaching}
        as_seen(character.set_sharing)(request.user, table_id, **kept | given)
        return access_own_seat(request.user, table_id)


class Checkout(Coaching):
    post = calls(checkout.open_checkout, "Find out how to pay for a held seat", gives=Bill)
