"""What anyone may know of a game or a table."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from arena import conditions
from tournament.api.fields import Seconds, Shape
from tournament.tables.models import Currency, Pace, Phase


class Tournament(Shape):
    id = s.IntegerField()
    name = s.CharField()
    game = s.CharField(source="game_name")
    phase = s.ChoiceField(Phase.choices)
    night = s.IntegerField(help_text="The night being played, or that this day leads to.")
    deadline = s.DateTimeField(allow_null=True, help_text="The start, dusk or dawn.")
    pace = s.ChoiceField(Pace.choices)
    model = s.CharField(help_text="The coaches'. Empty at a table of bots.")
    seats = s.IntegerField(source="seat_count")
    entries = s.IntegerField(help_text="Seats taken by coaches.")
    fee_cents = s.IntegerField()
    service_fee_cents = s.IntegerField()
    pot_cents = s.IntegerField()
    currency = s.ChoiceField(Currency.choices)
    payment_method = s.CharField()
    description = s.CharField()
    fewest_seats = s.IntegerField(allow_null=True, help_text="Null if it needs them all.")
    prizes = s.ListField(child=s.IntegerField(), help_text="Percentages of the pot, by place.")
    pay_within = Seconds(allow_null=True, help_text="In seconds, if a cash seat's hold has an end.")
    allows_programs = s.BooleanField(help_text="Whether it is an open table.")
    move_time = Seconds(allow_null=True, help_text="In seconds, for a program's move.")
    club = s.IntegerField(source="club_id", allow_null=True)
    cup = s.IntegerField(source="cup_id", allow_null=True, help_text="If it is a heat.")


class Link(Shape):
    window = s.SerializerMethodField()
    night = s.IntegerField()
    title = s.CharField()
    closed_at = s.DateTimeField()
    link = s.CharField()

    @extend_schema_field(int)
    def get_window(self, window: Any) -> Any:
        return window.number + 1


class Chain(Shape):
    commitment = s.CharField()
    head = s.CharField()
    links = Link(many=True)


class Bot(Shape):
    name = s.CharField()
    idea = s.CharField()


class RedLineKind(Shape):
    name = s.CharField()
    title = s.CharField(source="label")


class Condition(Shape):
    name = s.CharField()
    title = s.SerializerMethodField()
    of_a_rival = s.BooleanField(help_text="Otherwise it is a condition of the moment.")
    takes_a_number = s.SerializerMethodField(help_text="If so, write it as `NAME:N`.")

    def get_takes_a_number(self, condition: conditions.Condition) -> bool:
        return condition.numbers is not None

    def get_title(self, condition: conditions.Condition) -> str:
        return condition.worded("your agent", "N")


class Game(Shape):
    name = s.CharField()
    title = s.CharField()
    fewest_seats = s.IntegerField()
    most_seats = s.IntegerField()
    usual_seats = s.IntegerField()
    score_name = s.CharField()
    has_hidden_roles = s.BooleanField()
    options = s.DictField(help_text="The usual ones.")
    options_schema = s.DictField(help_text="What each means, and its limits, as a JSON schema.")
    rulebook = s.CharField()
    bots = Bot(many=True)
    red_lines = RedLineKind(many=True)
    conditions = Condition(many=True, help_text="For a red line's `when`.")
