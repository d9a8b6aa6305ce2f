"""What needs no token."""

from typing import Any

from rest_framework import serializers as s

from agents.bots import BOTS
from arena.games import GAMES
from tournament.access import (
    access_finished_table,
    access_published_seat,
    access_table,
)
from tournament.api.fields import Shape
from tournament.api.operations import Caller, Public, operation
from tournament.api.shapes import matches, tables
from tournament.payments.methods import methods
from tournament.selectors.chronicles import Chronicle
from tournament.selectors.feeds import Cursor, feed
from tournament.selectors.records import links_of, record_of
from tournament.selectors.replays import orders_by_night, replay_step
from tournament.selectors.tables import overview
from tournament.selectors.veils import Veil


class After(Shape):
    cursor = s.RegexField(
        r"^[0-9]{1,6}\.[0-9]{1,6}$", default="0.0", help_text="Of the last reply."
    )

    def validate_cursor(self, typed: str) -> Cursor:
        return Cursor(*map(int, typed.split(".")))


class Watching(After):
    unsealed = s.BooleanField(
        default=False, help_text="After the end: private events too, with cursors of their own."
    )


class PointOfView(Shape):
    seat = s.IntegerField(min_value=1, required=False, help_text="Show only what this seat knew.")


class Record(Shape):
    format = s.IntegerField()
    game = s.CharField()
    rules = s.IntegerField()
    seed = s.CharField()
    options = s.DictField()
    model = s.CharField()
    prompt = s.CharField()
    commitment = s.CharField(allow_null=True)
    players = s.ListField(child=s.CharField())
    seats = s.DictField(child=s.CharField(), help_text="`llm:MODEL`, for each player on a model.")
    windows = s.ListField(child=s.DictField())
    result = s.DictField()

    def to_representation(self, instance: Any) -> Any:
        return instance.model_dump(mode="json")


class Games(Public):
    @operation("List the games", gives=tables.Game, many=True)
    def get(self, request: Caller) -> object:
        return [
            {
                "name": game.name,
                "title": game.title,
                "fewest_seats": game.seats[0],
                "most_seats": game.seats[-1],
                "usual_seats": game.usual_seats,
                "options": (usual := game.read_options({}, game.usual_seats)).model_dump(),
                "options_schema": game.options_type.model_json_schema(),
                "score_name": game.score_name,
                "has_hidden_roles": game.has_hidden_roles,
                "rulebook": game.rulebook(usual, game.usual_seats),
                "bots": BOTS[game.name],
                "red_lines": game.red_lines.kinds.values(),
            }
            for game in GAMES.values()
        ]


class PaymentMethods(Public):
    @operation("List the ways to pay", gives=tables.PaymentMethod, many=True)
    def get(self, request: Caller) -> object:
        return list(methods().values())


class Table(Public):
    @operation("Get a tournament", gives=tables.TournamentDetail)
    def get(self, request: Caller, table_id: int) -> object:
        return overview(access_table(table_id))


class Events(Public):
    @operation("Follow the public events", query=Watching, gives=matches.Feed)
    def get(self, request: Caller, table_id: int, cursor: Cursor, unsealed: bool) -> object:
        table = access_finished_table(table_id) if unsealed else access_table(table_id)
        return feed(table, cursor, reader=None, unsealed=unsealed)


class Nights(Public):
    @operation("List the nights and their recaps", gives=matches.Night, many=True)
    def get(self, request: Caller, table_id: int) -> object:
        table = access_table(table_id)
        return Chronicle(table, overview(table).seats).nights[::-1]


class Chain(Public):
    @operation("Get the hash chain", gives=tables.Chain)
    def get(self, request: Caller, table_id: int) -> object:
        table = access_table(table_id)
        links = links_of(table)
        head = links[-1].link if links else table.commitment
        return {"commitment": table.commitment, "head": head, "links": links}


class FinishedRecord(Public):
    @operation("Get the record", description="After the end, for `recount`.", gives=Record)
    def get(self, request: Caller, table_id: int) -> object:
        return record_of(access_finished_table(table_id))


class Replay(Public):
    @operation("Replay one window", query=PointOfView, gives=matches.ReplayStep)
    def get(self, request: Caller, table_id: int, step: int, seat: int | None = None) -> object:
        shown = replay_step(access_finished_table(table_id), step, str(seat or ""))
        if seat and not shown.reader:
            raise s.ValidationError({"seat": "The table has no such seat."})
        return {
            "steps": len(shown.chronicle.all_windows),
            "night": shown.window.night,
            "round": shown.window.round,
            "title": shown.window.title,
            "events": shown.events,
            "turns": shown.turns,
        }


class PublishedOrders(Public):
    @operation("List a coach's published orders", gives=matches.PublishedNight, many=True)
    def get(self, request: Caller, table_id: int, number: int) -> object:
        seat = access_published_seat(table_id, number)
        veil = Veil.of(seat.tournament)
        return [
            {
                "night": night,
                "orders": map(veil.text, orders),
                "plan": veil.text(plan),
                "red_lines": map(veil.text, lines),
            }
            for night, orders, plan, lines in orders_by_night(seat)
        ]


class PublishedChat(Public):
    @operation("List a coach's published chat", gives=matches.PublishedMessage, paged=True)
    def get(self, request: Caller, table_id: int, number: int) -> object:
        seat = access_published_seat(table_id, number)
        self.context = {"veil": Veil.of(seat.tournament)}
        return seat.messages.select_related("answer")
