"""Who may reach what. What is forbidden looks the same as what doesn't exist."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from arena.game import AnyGame
from arena.games import GAMES
from tournament.accounts.models import User
from tournament.tables.models import Phase, Seat, Tournament


def access_table(table_id: int) -> Tournament:
    return get_object_or_404(Tournament.objects.select_related("organizer"), pk=table_id)


def access_own_seat(coach: User, table_id: int) -> Seat:
    seats = Seat.objects.select_related("tournament__organizer")
    return get_object_or_404(seats, tournament_id=table_id, coach=coach)


def access_organized_table(organizer: User, table_id: int) -> Tournament:
    return get_object_or_404(Tournament, pk=table_id, organizer=organizer, is_practice=False)


def access_finished_table(table_id: int) -> Tournament:
    """Only a finished table's secrets may be shown."""
    tables = Tournament.objects.select_related("organizer")
    return get_object_or_404(tables, pk=table_id, phase=Phase.FINISHED)


def access_published_seat(table_id: int, number: int) -> Seat:
    """The seat with this number, counted from 1, if its coach has published their coaching."""
    seats = access_finished_table(table_id).seats.select_related("coach")
    for place, seat in enumerate(seats, start=1):
        if place == number and seat.shows_coaching:
            return seat
    raise Http404


def access_game(name: str) -> AnyGame:
    if game := GAMES.get(name.strip().casefold()):
        return game
    raise Http404
