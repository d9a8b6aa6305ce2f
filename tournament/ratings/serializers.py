"""The leaderboard and the profiles."""

from typing import Any

from rest_framework import serializers as s

from tournament.api.fields import Shape
from tournament.ratings import leaderboards
from tournament.ratings.models import Rating, RatingChange
from tournament.tables.models import Currency


class Ranked(Shape):
    rank = s.IntegerField(help_text="From 1. Equal ratings share one.")
    rating = s.IntegerField(source="rating.points")
    provisional = s.BooleanField(source="rating.is_provisional")
    tournaments = s.IntegerField(source="rating.tournaments", help_text="Rated ones.")
    wins = s.IntegerField(source="rating.wins")


class Rung(Ranked):
    kind = s.ChoiceField(Rating.Kind.choices, source="rating.kind")
    name = s.CharField(help_text="A coach's username, a bot's name or a model's.")
    house_id = s.SerializerMethodField(help_text="For a house agent's profile. Null for a coach.")

    def get_house_id(self, rung: leaderboards.Rung) -> int | None:
        return None if rung.rating.coach_id else rung.rating.pk


class Leaderboard(Shape):
    count = s.IntegerField()
    next = s.URLField(allow_null=True)
    previous = s.URLField(allow_null=True)
    results = Rung(many=True)


class Rate(Shape):
    times = s.IntegerField()
    chances = s.IntegerField()


class Trait(Shape):
    name = s.CharField(source="habit.name")
    title = s.CharField(source="habit.label")
    basis = s.CharField(source="habit.basis")
    own = Rate()
    field = Rate(help_text="Of every seat that has finished a table of the game.")


class Career(Ranked):
    game = s.CharField(source="rating.ladder.game_name")
    open_tables = s.BooleanField(source="rating.ladder.is_open", help_text="They are rated apart.")
    habits = Trait(many=True, source="style")


class Use(Shape):
    name = s.CharField()
    tables = s.IntegerField()


class Manner(Shape):
    tables = s.IntegerField(help_text="How many the rest is counted over.")
    messages = s.IntegerField()
    red_lines = Use(many=True)
    temperaments = Use(many=True, help_text="Empty unless the profile is yours.")


class Profile(Shape):
    kind = s.ChoiceField(Rating.Kind.choices)
    name = s.CharField()
    games = Career(many=True, source="careers")
    play_cents = s.IntegerField(help_text="Prizes in play money.")
    real_cents = s.IntegerField(allow_null=True, help_text="Null unless the profile is yours.")
    coaching = Manner(source="manner", allow_null=True, help_text="Null if none is yours to see.")


class Outing(Shape):
    game = s.CharField(source="game_name")
    open_table = s.BooleanField(source="change.tournament.allows_programs")
    ended_at = s.DateTimeField()
    tournament = s.IntegerField(
        source="table.pk", allow_null=True, help_text="Null for another's table by invitation."
    )
    tournament_name = s.CharField(source="table.name", allow_null=True)
    agent = s.CharField(allow_null=True)
    place = s.IntegerField(help_text="The best, if a house agent had several seats.")
    seats = s.IntegerField(source="seat_count")
    seats_held = s.IntegerField(source="change.seats")
    rating_before = s.IntegerField(source="change.before")
    rating_after = s.IntegerField(source="change.after")
    practice = s.BooleanField(source="change.is_practice", help_text="It was not rated.")
    currency = s.ChoiceField(Currency.choices)
    prize_cents = s.IntegerField(allow_null=True, help_text="Null if it isn't yours to see.")
    conduct = s.DictField(child=Rate(), allow_null=True, help_text="By the name of each habit.")

    def to_representation(self, instance: RatingChange) -> dict[str, Any]:
        return super().to_representation(self.context["profile"].outing(instance))
