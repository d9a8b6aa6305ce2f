"""A cup and its bracket."""

from typing import Any

from rest_framework import serializers as s

from tournament.api.fields import Shape
from tournament.cups.progress import Progress
from tournament.tables.models import Phase
from tournament.tables.serializers import Tournament
from tournament.watching.serializers import Act


class Runner(Shape):
    entry = s.IntegerField(help_text="Its number, in the order of entering.")
    name = s.CharField()
    coach = s.CharField(source="seat.public_coach")
    place = s.IntegerField(source="seat.place", allow_null=True, help_text="In this heat.")
    goes_on = s.BooleanField()
    disqualified = s.CharField(source="seat.disqualified", help_text="The reason, or empty.")


class Feeder(Shape):
    heat = s.IntegerField()
    rank = s.IntegerField()


class Heat(Shape):
    number = s.IntegerField(source="heat.number", help_text="The last is the final.")
    stage = s.IntegerField(source="heat.stage")
    entries = s.ListField(source="heat.entries", child=s.IntegerField(), help_text="As drawn.")
    feeders = Feeder(source="heat.feeders", many=True)
    tournament = s.IntegerField(
        source="table.pk", allow_null=True, help_text="Null until it opens."
    )
    phase = s.ChoiceField(Phase.choices, source="table.phase", allow_null=True)
    runners = Runner(many=True)


class Prizewinner(Shape):
    name = s.CharField(source="runner.name")
    coach = s.CharField(source="runner.seat.public_coach")
    place = s.IntegerField(source="entry.place")
    prize_cents = s.IntegerField(source="entry.prize_cents")


class CupDetail(Tournament):
    organizer = s.CharField(source="organizer.username")
    options = s.DictField()
    heat_seats = s.IntegerField()
    advance = s.IntegerField(allow_null=True)
    held = s.IntegerField()
    waiting = s.IntegerField()
    ending = s.CharField(help_text="Why it was cancelled.")
    commitment = s.CharField(help_text="The SHA-256 of `seed`.")
    seed = s.CharField(allow_null=True, help_text="Null until the draw.")
    heats = Heat(many=True)
    prizewinners = Prizewinner(many=True)
    log = Act(many=True)

    def to_representation(self, instance: Progress) -> dict[str, Any]:
        cup, shown = instance.cup, instance.overview
        worked_out = {
            "organizer": cup.organizer,
            "pot_cents": cup.pot_cents,
            "entries": shown.entries,
            "held": len(shown.held),
            "waiting": len(shown.waiting),
            "seed": instance.seed,
            "heats": instance.heats,
            "prizewinners": instance.prizewinners,
            "log": shown.acts,
        }
        return super().to_representation(vars(cup) | worked_out)
