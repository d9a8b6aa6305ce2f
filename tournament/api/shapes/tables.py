"""What anyone may know of a table."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from tournament.api.fields import Seconds, Shape, texts
from tournament.models import Currency, Pace, Phase
from tournament.models import Tournament as Table
from tournament.selectors.chronicles import Chronicle, Row
from tournament.selectors.schedules import deadlines_of
from tournament.selectors.tables import Overview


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


class Standing(Shape):
    seat = s.IntegerField(source="number", help_text="From 1.")
    player = s.CharField(source="standing.player")
    coach = s.CharField(source="seat.public_coach", help_text="Empty for the house.")
    model = s.CharField(source="seat.model", help_text="Empty for a bot.")
    place = s.IntegerField(source="standing.place", allow_null=True, help_text="It can be shared.")
    movement = s.IntegerField(help_text="Places gained since the dawn before.")
    score = s.IntegerField(source="standing.score")
    remark = s.CharField(source="standing.remark", help_text="The game's word for its state.")
    out = s.BooleanField(source="standing.out")
    at_risk = s.BooleanField(source="standing.at_risk")
    tiebreak = s.CharField(source="standing.tiebreak", allow_null=True)
    sums = texts(help_text="How the score adds up.")
    prize_cents = s.IntegerField(source="seat.prize_cents")


class OpenWindow(Shape):
    round = s.IntegerField(help_text="A night can have several.")
    name = s.CharField()
    title = s.CharField()
    opens_at = s.DateTimeField()


class Act(Shape):
    done_at = s.DateTimeField()
    text = s.CharField()


class Deadline(Shape):
    title = s.CharField()
    at = s.DateTimeField()


class TournamentDetail(Tournament):
    organizer = s.CharField(source="organizer.username")
    rules_version = s.IntegerField()
    options = s.DictField()
    rulebook = s.CharField()
    house = s.ChoiceField(Table.House.choices)
    house_seats = s.IntegerField()
    house_models = texts(help_text="Of those seats, in turn. With none, they play on `model`.")
    held = s.IntegerField(help_text="Seats waiting for a payment.")
    by_invitation = s.BooleanField()
    day_length = Seconds(help_text="In seconds.")
    night_length = Seconds(allow_null=True)
    allows_red_lines = s.BooleanField()
    rehearsals = s.IntegerField()
    sponsored_cents = s.IntegerField()
    sequel = s.IntegerField(allow_null=True, help_text="The table that opened when this filled.")
    pause_reason = s.CharField(help_text="Empty unless it is paused.")
    ending = s.CharField(help_text="Why it was cancelled.")
    commitment = s.CharField()
    head = s.CharField()
    window = OpenWindow(allow_null=True)
    thinking = texts(help_text="Always empty in a game of hidden roles.")
    standings = Standing(many=True, help_text="Empty until the start.")
    schedule = Deadline(many=True)
    log = Act(many=True)

    def to_representation(self, instance: Overview) -> dict[str, Any]:
        table = instance.table
        rows: list[Row] = Chronicle(table, instance.seats).rows
        thinking = sorted(row.standing.player for row in rows if row.seat.pk in instance.thinking)
        sequel = Table.objects.filter(follows=table).values_list("pk", flat=True).first()
        worked_out = {
            "organizer": table.organizer,
            "pot_cents": table.pot_cents,
            "rulebook": table.rulebook,
            "by_invitation": bool(table.invitation),
            "sequel": sequel,
            "entries": instance.entries,
            "held": len(instance.held),
            "window": instance.window,
            "thinking": thinking,
            "standings": rows,
            "schedule": deadlines_of(table),
            "log": instance.acts,
        }
        return super().to_representation(vars(table) | worked_out)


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


class PaymentMethod(Shape):
    name = s.CharField()
    title = s.CharField(source="label")
    real_money = s.BooleanField()
    funds_prizes = s.BooleanField()
