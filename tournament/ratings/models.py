"""Ratings, with running totals, so that no page adds up a long past."""

from typing import Final

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from arena.game import AnyGame
from arena.games import GAMES
from tournament.tables.models import Seat, Tournament
from tournament.tables.uninstalled import stored_game

# A rating is provisional until it rests on this many tournaments. A coach's need another coach.
PROVING_TABLES: Final = 5
# Of a coach's tables against the house alone, only the first so many in each game are rated.
RATED_SOLOS: Final = 10


_OPEN: Final = ":open"


def ladder_name(game_name: str, *, is_open: bool) -> str:
    """Open tables have a ladder of their own, since a program may use any tool or help."""
    return game_name + _OPEN * is_open


class Ladder(models.Model):
    """The ratings of one game, or of its open tables. Whatever changes them holds this lock."""

    name = models.CharField(max_length=20, primary_key=True)
    # The conduct of every seat that has played this game, added up.
    conduct = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    @property
    def is_open(self) -> bool:
        return self.name.endswith(_OPEN)

    @property
    def game_name(self) -> str:
        return self.name.removesuffix(_OPEN)

    @property
    def game(self) -> AnyGame:
        return stored_game(self.game_name)

    @property
    def has_its_game(self) -> bool:
        return self.game_name in GAMES


class Rating(models.Model):
    """One coach, or one house agent, in one game."""

    class Kind(models.TextChoices):
        COACH = "coach", "coach"
        BOT = "bot", "house bot"
        MODEL = "model", "house model"

    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="ratings", db_index=False)
    kind = models.CharField(max_length=5, choices=Kind)
    coach = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="ratings", db_index=False
    )
    # The name of the bot or the model. Empty for a coach.
    name = models.CharField(max_length=200, blank=True)
    mu = models.FloatField()
    sigma = models.FloatField()
    points = models.IntegerField()
    # These three count only rated tables.
    tournaments = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    solos = models.PositiveIntegerField(default=0)
    play_cents = models.PositiveBigIntegerField(default=0)
    conduct = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["ladder", "-points", "id"], name="best_first")]
        constraints = [
            models.UniqueConstraint(fields=["coach", "ladder"], name="one_rating_a_coach"),
            models.UniqueConstraint(
                fields=["kind", "name", "ladder"],
                condition=Q(coach=None),
                name="one_rating_a_house_agent",
            ),
        ]

    def __str__(self) -> str:
        return self.coach.username if self.coach else self.name

    def get_absolute_url(self) -> str:
        return self.coach.get_absolute_url() if self.coach else reverse("house", args=[self.pk])

    @property
    def is_provisional(self) -> bool:
        return self.tournaments - self.solos < PROVING_TABLES


class RatingChange(models.Model):
    """What one finished table did to one rating. The order of ids is the order of rating."""

    rating = models.ForeignKey(Rating, models.PROTECT, related_name="changes", db_index=False)
    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="rating_changes", db_index=False
    )
    # The best-placed seat, if a house agent had several.
    seat = models.OneToOneField(Seat, models.PROTECT, related_name="rating_change")
    seats = models.PositiveSmallIntegerField()
    prize_cents = models.PositiveIntegerField()
    before = models.IntegerField()
    after = models.IntegerField()
    # The table's only coach had used up RATED_SOLOS, so no rating changed.
    is_practice = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["rating", "-id"], name="latest_changes")]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "rating"], name="one_change_a_table")
        ]

    def __str__(self) -> str:
        return f"{self.before} to {self.after}"

    @property
    def gain(self) -> int:
        return self.after - self.before
