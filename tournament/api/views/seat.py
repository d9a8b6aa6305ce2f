"""Entering, and what a coach learns from their seat."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from tournament.access import access_own_seat, access_rehearsal
from tournament.api.fields import Count, Input, Line, Prose
from tournament.api.operations import Caller, Coaching, Seen, calls, changes, operation
from tournament.api.shapes import matches, seats
from tournament.api.views.watching import After
from tournament.models import User
from tournament.selectors.corners import Corner, corner_of
from tournament.selectors.debriefs import rehearsed
from tournament.selectors.feeds import Cursor, feed
from tournament.selectors.tables import latest_seat
from tournament.services import coaching, entering, holding, preferences, rehearsals
from tournament.services.versions import as_seen


class Entry(Input):
    name = Line(help_text="Your agent's.")
    persona = Prose(required=False, allow_blank=True, help_text="At a table on a model.")
    temperament = Line(required=False, allow_blank=True, help_text="Needed at a table of bots.")
    shares_thoughts = s.BooleanField(required=False)
    invitation = Line(required=False, allow_blank=True)

    sample = {"name": "Marlowe", "temperament": "Saint"}


class Sharing(Input):
    shares_thoughts = s.BooleanField(required=False)
    shares_coaching = s.BooleanField(required=False)

    sample = {"shares_thoughts": True}


class Temperament(Input):
    temperament = Line()

    sample = {"temperament": "Saint"}


class Trial(Input):
    text = Prose(required=False, help_text="A message to try as a last order. It isn't sent.")
    temperament = Line(required=False, help_text="One for your bot to try. It isn't saved.")

    sample = {}


class Readiness(Input):
    night = Count(help_text="The one that you mean, so that a late request can't skip a day.")
    ready = s.BooleanField(default=True)

    sample = {"night": 1, "ready": True}


def own_corner(coach: User, table_id: int) -> Corner:
    return corner_of(access_own_seat(coach, table_id))


class Seat(Coaching):
    post = calls(
        entering.enter,
        "Enter a tournament",
        description="For real money the seat comes back `held`, until it is paid for.",
        takes=Entry,
        gives=seats.SeatDetail,
        created=True,
        idempotent=True,
        first=entering.screen,
    )
    delete = changes(entering.withdraw, "Withdraw before the start")

    @operation("Get your seat", gives=seats.SeatDetail)
    def get(self, request: Caller, table_id: int) -> object:
        if seat := latest_seat(request.user, table_id):
            return seat
        raise Http404

    @operation("Choose what the replay may show", takes=Sharing, query=Seen, gives=seats.SeatDetail)
    def patch(self, request: Caller, table_id: int, **given: Any) -> object:
        seat = access_own_seat(request.user, table_id)
        kept = {"shares_thoughts": seat.shares_thoughts, "shares_coaching": seat.shares_coaching}
        as_seen(preferences.set_sharing)(request.user, table_id, **kept | given)
        return access_own_seat(request.user, table_id)


class Checkout(Coaching):
    post = calls(holding.open_checkout, "Find out how to pay for a held seat", gives=seats.Bill)


class SeatTemperament(Coaching):
    put = changes(coaching.set_temperament, "Change your bot's temperament", takes=Temperament)


class Ready(Coaching):
    put = changes(coaching.set_ready, "Say that you are ready for the night", takes=Readiness)


class Events(Coaching):
    @operation("Follow what your agent hears", query=After, gives=matches.Feed)
    def get(self, request: Caller, table_id: int, cursor: Cursor) -> object:
        seat = access_own_seat(request.user, table_id)
        return feed(seat.tournament, cursor, reader=seat)


class Debriefs(Coaching):
    @operation("List your debriefs", gives=seats.Debrief, many=True)
    def get(self, request: Caller, table_id: int) -> object:
        debriefs = reversed(own_corner(request.user, table_id).debriefs)
        return [{"night": night, "debrief": debrief} for night, debrief in debriefs]


class SealedOrders(Coaching):
    @operation("List your orders as the chain holds them", gives=seats.SealedOrders, many=True)
    def get(self, request: Caller, table_id: int) -> object:
        return access_own_seat(request.user, table_id).frozen_orders.exclude(sealed="")


class Rehearsals(Coaching):
    get = calls(own_corner, "List your rehearsals", gives=seats.Rehearsals)
    post = changes(
        rehearsals.rehearse,
        "Rehearse a night",
        takes=Trial,
        gives=seats.Rehearsal,
        created=True,
        idempotent=True,
    )


class Rehearsal(Coaching):
    @operation("Get a rehearsal as far as it has got", gives=seats.Rehearsed)
    def get(self, request: Caller, table_id: int, rehearsal_id: int) -> object:
        rehearsal = access_rehearsal(access_own_seat(request.user, table_id), rehearsal_id)
        night, debrief = rehearsed(rehearsal)
        return {"rehearsal": rehearsal, "night": night, "debrief": debrief}
