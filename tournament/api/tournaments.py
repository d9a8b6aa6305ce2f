from django.db.models import QuerySet
from rest_framework import generics, pagination, serializers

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


class TournamentList(generics.ListAPIView[Tournament]):
    """Every tournament, newest first."""

    serializer_class = TournamentSerializer
    pagination_class = NewestFirst

    def get_queryset(self) -> QuerySet[Tournament]:
        return listed_tables()
