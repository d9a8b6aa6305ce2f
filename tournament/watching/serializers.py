"""A table as it stands, and what has happened at it. Secrets have been filtered out already."""

from typing import Any

from rest_framework import serializers as s

from arena import codec
from arena.events import EVERYONE, told_plainly
from arena.events import Event as GameEvent
from tournament.api.fields import Seconds, Shape, texts
from tournament.coaching.models import Message
from tournament.tables.models import Tournament as Table
from tournament.tables.overview import Overview
from tournament.tables.serializers import Tournament
from tournament.tables.visibility import Viewpoint
from tournament.watching.chronicle import Chronicle, Row
from tournament.watching.feed import Told
from tournament.watching.published_coaching import PublishedCoaching
from tournament.watching.schedule import deadlines_of


class Standing(Shape):
    seat = s.IntegerField(source="number", help_text="From 1.")
    player = s.CharField(source="standing.player")
    coach = s.CharField(source="seat.public_coach", help_text="Empty for the house.")
    model = s.CharField(source="seat.model", help_text="Empty for a bot or a program.")
    program = s.BooleanField(source="seat.is_program")
    place = s.IntegerField(source="standing.place", allow_null=True, help_text="It can be shared.")
    movement = s.IntegerField(help_text="Places gained since the dawn before.")
    score = s.IntegerField(source="standing.score")
    remark = s.CharField(source="standing.remark", help_text="The game's word for its state.")
    out = s.BooleanField(source="standing.out")
    at_risk = s.BooleanField(source="standing.at_risk")
    tiebreak = s.CharField(source="standing.tiebreak", allow_null=True)
    sums = texts(help_text="How the score adds up.")
    prize_cents = s.IntegerField(source="seat.prize_cents")
    disqualified = s.CharField(source="seat.disqualified", help_text="The reason, or empty.")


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
    waiting = s.IntegerField(help_text="On the waiting list.")
    by_invitation = s.BooleanField()
    day_length = Seconds(help_text="In seconds.")
    night_length = Seconds(allow_null=True)
    allows_red_lines = s.BooleanField()
    rehearsals = s.IntegerField()
    scouting = s.BooleanField(help_text="Whether agents get dossiers on their rivals.")
    is_practice = s.BooleanField()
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
        rows: list[Row] = Chronicle(Viewpoint.public(table, instance.seats), instance.seats).rows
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
            "waiting": len(instance.waiting),
            "window": instance.window,
            "thinking": thinking,
            "standings": rows,
            "schedule": deadlines_of(table),
            "log": instance.acts,
        }
        return super().to_representation(vars(table) | worked_out)


class Event(Shape):
    kind = s.CharField()
    public = s.BooleanField()
    text = s.CharField(help_text="In a sentence.")
    details = s.DictField(help_text="They differ by game and by kind.")

    def to_representation(self, instance: GameEvent) -> dict[str, Any]:
        details = codec.dump(instance)
        return {
            "kind": details.pop("kind"),
            "public": instance.audience == EVERYONE,
            "text": told_plainly(instance),
            "details": details,
        }


class FeedEvent(Event):
    night = s.IntegerField()
    window = s.IntegerField(help_text="From 1, through the whole match.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        told: Told = instance
        return {"night": told.night, "window": told.window} | super().to_representation(told.event)


class Feed(Shape):
    results = FeedEvent(many=True)
    cursor = s.CharField(help_text="Send it back, now or later, for the events that follow.")
    has_more = s.BooleanField(help_text="Whether more are waiting already.")


class Finding(Shape):
    topic = s.CharField()
    lines = texts()


class Night(Shape):
    number = s.IntegerField()
    over = s.BooleanField()
    recap = Finding(many=True)


class Turn(Shape):
    player = s.CharField(source="name")
    said = texts()
    thought = s.CharField(help_text="Empty unless its coach consents.")
    did = texts()
    default = s.CharField(allow_null=True, help_text="Why a fallback stood in.")


class ReplayStep(Shape):
    steps = s.IntegerField(help_text="How many there are.")
    night = s.IntegerField()
    round = s.IntegerField()
    title = s.CharField()
    events = Event(many=True)
    turns = Turn(many=True)


class PublishedNight(Shape):
    night = s.IntegerField()
    orders = texts()
    plan = s.CharField()
    red_lines = texts()


class PublishedMessage(Shape):
    day = s.IntegerField()
    text = s.CharField()
    answer = s.CharField()

    def to_representation(self, instance: Message) -> dict[str, Any]:
        published: PublishedCoaching = self.context["published"]
        return super().to_representation(published.message(instance))
