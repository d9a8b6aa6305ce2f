"""What happened in a match. The selectors have already taken out what the reader may not see."""

from typing import Any

from rest_framework import serializers as s

from arena import codec
from arena.events import EVERYONE, told_plainly
from arena.events import Event as GameEvent
from tournament.api.fields import Shape, texts
from tournament.models import Message
from tournament.selectors.feeds import Told
from tournament.selectors.veils import Veil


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
        veil: Veil = self.context["veil"]
        answer = instance.answer.text if hasattr(instance, "answer") else ""
        return {"day": instance.day, "text": veil.text(instance.text), "answer": veil.text(answer)}
