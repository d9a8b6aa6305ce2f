"""Saved agents, as their owner and as the public see them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from arena.games import GAMES
from tournament.api.fields import Shape, texts
from tournament.coaching.red_lines import described
from tournament.coaching.serializers import RedLine
from tournament.saved_agents import models
from tournament.saved_agents.results import results_by_version


class Playbook(Shape):
    temperament = s.CharField()
    orders = texts()
    red_lines = RedLine(many=True)


class Results(Shape):
    game = s.CharField(source="game.name")
    tables = s.IntegerField()
    wins = s.IntegerField()
    average_place = s.FloatField()


class AgentVersion(Shape):
    number = s.IntegerField()
    created_at = s.DateTimeField()
    origin = s.CharField()
    persona = s.CharField()
    games = s.SerializerMethodField(help_text="By the game's name.")
    results = s.SerializerMethodField()

    @extend_schema_field(s.DictField(child=Playbook()))
    def get_games(self, version: models.AgentVersion) -> dict[str, Any]:
        games = {}
        for name, game in GAMES.items():
            playbook = version.playbook(name)
            lines = described(game, version.agent.name, playbook.red_lines)
            games[name] = Playbook(vars(playbook) | {"red_lines": lines}).data
        return games

    @extend_schema_field(Results(many=True))
    def get_results(self, version: models.AgentVersion) -> object:
        return Results(self._results[version.pk], many=True).data

    @cached_property
    def _results(self) -> Mapping[int, Sequence[object]]:
        """Of all the reply's versions, in one query. The reply's rows are agents or versions."""
        shown = self.root.instance
        rows: list[Any] = shown if isinstance(shown, list) else [shown]
        return results_by_version(
            row.latest if isinstance(row, models.SavedAgent) else row for row in rows
        )


class Agent(Shape):
    id = s.IntegerField()
    name = s.CharField()
    emblem = s.CharField(help_text="Empty if it is drawn from the name.")
    latest = AgentVersion()


class Difference(Shape):
    subject = s.CharField()
    lines = s.ListField(
        child=texts(), help_text="Each is `kept`, `removed` or `added`, and a text."
    )


class Lineup(Shape):
    lineup = s.CharField(help_text="The file's text.")


class Habit(Shape):
    name = s.CharField(source="habit.name")
    times = s.IntegerField(source="rate.times")
    chances = s.IntegerField(source="rate.chances")


class PublicRecord(Shape):
    results = Results()
    habits = Habit(many=True)


class PublicAgent(Shape):
    name = s.CharField(source="agent.name")
    emblem = s.CharField(source="agent.emblem")
    coach = s.CharField(source="agent.owner.username")
    games = PublicRecord(many=True, help_text="From its finished public tables.")
