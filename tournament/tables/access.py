"""Who may reach what. What is forbidden looks the same as what doesn't exist."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from arena.game import AnyGame
from arena.games import GAMES
from tournament.accounts.models import User
from tournament.clubs.models import Member
from tournament.tables.models import Phase, Seat, Tournament
from tournament.tables.organizers import run_by


def access_tournament(tournament_id: int) -> Tournament:
    """A table or a cup."""
    return get_object_or_404(Tournament.objects.select_related("organizer"), pk=tournament_id)


def access_table(table_id: int) -> Tournament:
    """One that has a match, as a cup has not."""
    if (table := access_tournament(table_id)).is_cup:
        raise Http404
    return table


def access_own_seat(coach: User, table_id: int) -> Seat:
    """One that they can coach. A coach who is disqualified hears no more of its secrets."""
    seats = Seat.objects.filter(disqualified="", tournament__heat_seats=None)
    seats = seats.select_related("tournament__organizer")
    return get_object_or_404(seats, tournament_id=table_id, coach=coach)


def access_organized_table(organizer: User, table_id: int) -> Tournament:
    return get_object_or_404(Tournament.objects.filter(run_by(organizer.pk)), pk=table_id)


def access_finished_table(table_id: int) -> Tournament:
    """Only a finished table's secrets may be shown."""
    tables = Tournament.objects.select_related("organizer")
    return get_object_or_404(tables, pk=table_id, phase=Phase.FINISHED, heat_seats=None)


def access_published_seat(table_id: int, number: int) -> Seat:
    """The seat with this number, counted from 1, if its coach has published their coaching."""
    seats = access_finished_table(table_id).seats.select_related("coach")
    for place, seat in enumerate(seats, start=1):
        if place == number and seat.shows_coaching:
            return seat
    raise Http404


def is_open_to(table: Tournament, user_id: int | None) -> bool:
    """Whether they need no invitation. Whoever has had a seat here needn't find the link again."""
    if not table.invitation or (table.organizer_id == user_id and table.club_id is None):
        return True
    if user_id is None:
        return False
    if table.club_id and Member.objects.filter(club=table.club_id, user=user_id).exists():
        return True
    return Seat.in_any_state.filter(tournament=table, coach=user_id).exists()


def access_game(name: str) -> AnyGame:
    if game := GAMES.get(name.strip().casefold()):
        return game
    raise Http404
