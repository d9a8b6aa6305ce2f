"""Seasons."""

from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticatedOrReadOnly

from tournament.api.fields import Count, Input, Line, Shape, texts
from tournament.api.operations import Caller, Organizing, Public, calls, operation
from tournament.clubs.access import access_club, membership, seasons_at
from tournament.seasons import schedule
from tournament.seasons.standings import access_season, listed_seasons


class NewSeason(Input):
    tournament = Count(
        help_text="Its first round: a table or cup of your club's, with a set start."
    )
    name = Line()
    time_zone = Line()
    rounds = Count()
    every_days = Count(required=False, help_text="Left out: 7.")
    points = s.ListField(child=Count(), required=False, max_length=100, help_text="By place.")
    best = Count(required=False, help_text="How many of a coach's results count. Left out: all.")

    sample = {"tournament": 1, "name": "Winter", "time_zone": "Europe/Paris", "rounds": 10}


class SeasonTerms(Shape):
    id = s.IntegerField()
    club = s.IntegerField(source="club_id")
    name = s.CharField()
    time_zone = s.CharField()
    rounds = s.IntegerField()
    every_days = s.IntegerField()
    points = s.ListField(child=s.IntegerField())
    best = s.IntegerField(allow_null=True)


class Round(Shape):
    number = s.IntegerField()
    starts_at = s.DateTimeField()
    tournament = s.IntegerField(
        source="table.pk", allow_null=True, help_text="Null until it opens."
    )


class SeasonStanding(Shape):
    rank = s.IntegerField()
    coach = s.CharField()
    points = s.IntegerField()
    played = s.IntegerField()
    wins = s.IntegerField()


class SeasonDetail(Shape):
    season = SeasonTerms()
    rounds = Round(many=True)
    standings = SeasonStanding(many=True)
    champions = texts(help_text="Empty until every round has ended.")


class Seasons(Public):
    permission_classes = (IsAuthenticatedOrReadOnly,)

    post = calls(
        schedule.begin_season,
        "Begin a season",
        takes=NewSeason,
        gives=SeasonTerms,
        created=True,
        idempotent=True,
    )

    @operation("List the public seasons", gives=SeasonTerms, paged=True)
    def get(self, request: Caller) -> object:
        return listed_seasons()


class ClubSeasons(Public):
    @operation("List a club's seasons", gives=SeasonTerms, paged=True)
    def get(self, request: Caller, club_id: int) -> object:
        return seasons_at(access_club(club_id), membership(club_id, request.user.pk))


class Season(Public):
    @operation("Get a season and its standings", gives=SeasonDetail)
    def get(self, request: Caller, season_id: int) -> object:
        return access_season(season_id)


class Stop(Organizing):
    post = calls(schedule.stop_season, "Open no more rounds of a season")
