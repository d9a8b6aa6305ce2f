"""Watching a table. These operations need no token."""

from rest_framework import serializers as s

from tournament.api.fields import Shape
from tournament.api.operations import Caller, Public, operation
from tournament.tables.access import access_finished_table, access_published_seat, access_table
from tournament.tables.overview import overview
from tournament.tables.visibility import Viewpoint
from tournament.watching import serializers
from tournament.watching.chronicle import Chronicle
from tournament.watching.feed import Cursor, feed
from tournament.watching.published_coaching import PublishedCoaching
from tournament.watching.replay import replay_step
from tournament.watching.sight import Sight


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


class Table(Public):
    @operation("Get a tournament", gives=serializers.TournamentDetail)
    def get(self, request: Caller, table_id: int) -> object:
        return overview(access_table(table_id))


class Events(Public):
    @operation("Follow the public events", query=Watching, gives=serializers.Feed)
    def get(self, request: Caller, table_id: int, cursor: Cursor, unsealed: bool) -> object:
        table = access_finished_table(table_id) if unsealed else access_table(table_id)
        viewpoint = Viewpoint.public(table, list(table.seats.all()))
        return feed(viewpoint if unsealed else viewpoint.sealed(), cursor)


class Nights(Public):
    @operation("List the nights and their recaps", gives=serializers.Night, many=True)
    def get(self, request: Caller, table_id: int) -> object:
        table = access_table(table_id)
        seats = overview(table).seats
        return Chronicle(Viewpoint.public(table, seats), seats).nights[::-1]


class Replay(Public):
    @operation("Replay one window", query=PointOfView, gives=serializers.ReplayStep)
    def get(self, request: Caller, table_id: int, step: int, seat: int | None = None) -> object:
        shown = replay_step(access_finished_table(table_id), step, Sight(str(seat or "")))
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
    @operation("List a coach's published orders", gives=serializers.PublishedNight, many=True)
    def get(self, request: Caller, table_id: int, number: int) -> object:
        return PublishedCoaching(access_published_seat(table_id, number)).nights()


class PublishedChat(Public):
    @operation("List a coach's published chat", gives=serializers.PublishedMessage, paged=True)
    def get(self, request: Caller, table_id: int, number: int) -> object:
        seat = access_published_seat(table_id, number)
        self.context = {"published": PublishedCoaching(seat)}
        return seat.messages.select_related("answer")
