"""The leaderboard and the profiles. They need no token, but one shows its owner more."""

from rest_framework import serializers as s
from rest_framework.exceptions import NotFound
from rest_framework.utils.urls import replace_query_param

from tournament.api.fields import Shape, Word
from tournament.api.operations import Caller, Public, operation
from tournament.ratings import leaderboards, serializers
from tournament.ratings.profiles import Profile, access_coach, access_house_agent
from tournament.tables.access import access_game


class Browsing(Shape):
    among = Word(list(leaderboards.AMONG), default="everyone")
    tables = Word(["standard", "open"], default="standard", help_text="They are rated apart.")
    page = s.IntegerField(min_value=1, default=1)


class Leaderboard(Public):
    @operation("Get a game's leaderboard", query=Browsing, gives=serializers.Leaderboard)
    def get(self, request: Caller, game: str, among: str, tables: str, page: int) -> object:
        board = leaderboards.Leaderboard(access_game(game).name, among, is_open=tables == "open")
        found, rungs = board.page(page)
        if found.number != page:
            raise NotFound(f"The last page is {found.number}.")
        here = request.build_absolute_uri()
        return {
            "count": found.paginator.count,
            "next": replace_query_param(here, "page", page + 1) if found.has_next() else None,
            "previous": replace_query_param(here, "page", page - 1) if page > 1 else None,
            "results": rungs,
        }


class Coach(Public):
    @operation("Get a coach's profile", gives=serializers.Profile)
    def get(self, request: Caller, username: str) -> object:
        return _coach(request, username)


class CoachHistory(Public):
    @operation("List a coach's finished tournaments", gives=serializers.Outing, paged=True)
    def get(self, request: Caller, username: str) -> object:
        self.context = {"profile": _coach(request, username)}
        return self.context["profile"].history


class HouseAgent(Public):
    @operation("Get a house agent's profile", gives=serializers.Profile)
    def get(self, request: Caller, house_id: int) -> object:
        return Profile(access_house_agent(house_id), request.user.pk)


class HouseHistory(Public):
    @operation("List a house agent's finished tournaments", gives=serializers.Outing, paged=True)
    def get(self, request: Caller, house_id: int) -> object:
        self.context = {"profile": Profile(access_house_agent(house_id), request.user.pk)}
        return self.context["profile"].history


def _coach(request: Caller, username: str) -> Profile:
    return Profile(access_coach(username, request.user.pk), request.user.pk)
