"""What is an organizer's own."""

from typing import Any

from rest_framework import serializers as s

from tournament.api.fields import Shape, texts
from tournament.money import models as money_models
from tournament.money.serializers import Position
from tournament.organizing.versions import version_of
from tournament.tables.models import Seat


class Version(s.CharField):
    def __init__(self, source: str = "*") -> None:
        super().__init__(source=source, help_text="Send it back with an act on this.")

    def to_representation(self, value: Any) -> str:
        return version_of(value)


class Entrant(Shape):
    id = s.IntegerField(source="seat.id")
    name = s.CharField(allow_null=True, help_text="Secret until the start.")
    coach = s.CharField(source="seat.coach.username", allow_null=True)
    state = s.ChoiceField(Seat.State.choices, source="seat.state")
    name_hidden = s.BooleanField(source="seat.name_hidden")
    defaults = s.IntegerField(allow_null=True, help_text="Null while roles are hidden.")
    version = Version("seat")


class Payment(Shape):
    id = s.IntegerField()
    coach = s.CharField(source="seat.coach.username")
    seat_state = s.ChoiceField(Seat.State.choices, source="seat.state")
    cents = s.IntegerField()
    paid_at = s.DateTimeField(allow_null=True)
    reference = s.CharField()
    version = Version()


class Payout(Shape):
    id = s.IntegerField()
    payee = s.CharField()
    email = s.CharField(source="payee_email", help_text="A coach's, while it is for you to pay.")
    reason = s.ChoiceField(money_models.Payout.Reason.choices)
    cents = s.IntegerField()
    state = s.ChoiceField(money_models.Payout.State.choices)
    reference = s.CharField()
    version = Version()


class Sponsorship(Shape):
    id = s.IntegerField()
    sponsor = s.CharField()
    cents = s.IntegerField()
    reference = s.CharField()
    reversed = s.BooleanField(source="is_reversed")


class Console(Shape):
    version = Version("table")
    invitation = s.CharField(source="table.invitation", help_text="Empty at a public table.")
    repeats = s.BooleanField(source="table.repeats")
    series_cap = s.IntegerField(
        source="table.series.cap",
        allow_null=True,
        help_text="In microdollars, for a repeating table and all the others of its series.",
    )
    pause_remedy = s.CharField(source="table.pause_remedy")
    failed_calls = s.IntegerField()
    remedies = texts(help_text="For the defaults that you can prevent.")
    seats = Entrant(many=True)
    payments = Payment(many=True)
    payouts = Payout(many=True)
    top_ups = Sponsorship(many=True)
    position = Position()


class PublicMessage(Shape):
    night = s.IntegerField()
    speaker = s.CharField(source="message.speaker")
    text = s.CharField(source="message.text")
    digest = s.CharField()
    hidden = s.BooleanField()


class Pair(Shape):
    giver = s.CharField()
    taker = s.CharField()
    tables = s.IntegerField(help_text="Those that they shared.")
    one_way = s.IntegerField(help_text="Those at which the taker came out ahead of the giver.")
    given = s.IntegerField()
    returned = s.IntegerField()
    to_others = s.IntegerField(help_text="What the giver lost to an average other rival.")
