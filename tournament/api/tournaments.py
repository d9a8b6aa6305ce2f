import re

from django.db.models import QuerySet
from rest_framework import generics, pagination, serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from tournament.models import Tournament
from tournament.selectors.tables import listed_tables


class TournamentSerializer(serializers.ModelSerializer[Tournament]):
    game = serializers.CharField(source="game_name")
    seats = serializers.IntegerField(source="seat_count")
    entries = serializers.IntegerField(help_text="Seats taken by coaches.")
    pot_cents = serializers.IntegerField()

    class Meta:
        model = Tournament
        fields = [
            *("id", "name", "game", "phase", "night", "deadline", "pace", "model"),
            *("seats", "entries", "fee_cents", "pot_cents"),
        ]


class NewestFirst(pagination.CursorPagination):
    ordering = "-id"
    page_size = 50

    def decode_cursor(self, request: Request) -> pagination.Cursor | None:
        cursor = super().decode_cursor(request)
        # The framework would hand any text to the database as an id.
        if cursor and not re.fullmatch("[0-9]{1,18}", str(cursor.position or 0)):
            raise NotFound(self.invalid_cursor_message)
        return cursor


class TournamentList(generics.ListAPIView[Tournament]):
    """Every tournament, newest first."""

    serializer_class = TournamentSerializer
    pagination_class = NewestFirst

    def get_queryset(self) -> QuerySet[Tournament]:
        return listed_tables()
