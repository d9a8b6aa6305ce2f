"""Who belongs to a club, who runs it, and who is kept out."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from tournament.accounts.models import User
from tournament.clubs.models import Ban, Club, Member
from tournament.seasons.models import Season
from tournament.tables.models import Tournament
from tournament.tables.overview import counted_tables


def clubs_of(user: User) -> QuerySet[Member]:
    return user.memberships.select_related("club")


def clubs_run_by(user: User) -> QuerySet[Club]:
    return Club.objects.filter(members__user=user, members__role__in=Member.ORGANIZERS)


def access_club(club_id: int) -> Club:
    return get_object_or_404(Club, pk=club_id)


def access_run_club(organizer: User, club_id: int) -> Club:
    return get_object_or_404(clubs_run_by(organizer), pk=club_id)


def membership(club_id: int | None, user_id: int | None) -> Member | None:
    if club_id is None or user_id is None:
        return None
    return Member.objects.filter(club=club_id, user=user_id).first()


def is_banned(coach: User, club_id: int | None) -> bool:
    return bool(club_id) and Ban.objects.filter(club=club_id, user=coach).exists()


def tables_at(club: Club, reader: Member | None) -> QuerySet[Tournament]:
    """Its tables and cups, newest first. Only members are shown those by invitation."""
    tables = counted_tables().filter(club=club, cup=None)
    return tables if reader else tables.filter(invitation="")


def seasons_at(club: Club, reader: Member | None) -> QuerySet[Season]:
    seasons = club.seasons.order_by("-id")
    return seasons if reader else seasons.filter(pattern__invitation="")
