"""Who may reach what. What is forbidden looks the same as what doesn't exist."""

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare

from tournament.models import Order, Phase, Rehearsal, Seat, Tournament, User


def access_table(table_id: int) -> Tournament:
    return get_object_or_404(Tournament.objects.select_related("organizer"), pk=table_id)


def access_own_seat(coach: User, table_id: int) -> Seat:
    seats = Seat.objects.select_related("tournament__organizer")
    return get_object_or_404(seats, tournament_id=table_id, coach=coach)


def access_order(own_seat: Seat, order_id: int) -> Order:
    return get_object_or_404(own_seat.orders.exclude(state=Order.State.DELETED), pk=order_id)


def access_rehearsal(own_seat: Seat, rehearsal_id: int) -> Rehearsal:
    return get_object_or_404(own_seat.rehearsals, pk=rehearsal_id)


def access_organized_table(organizer: User, table_id: int) -> Tournament:
    return get_object_or_404(Tournament, pk=table_id, organizer=organizer)


def require_organizer(user: User) -> None:
    if not user.has_perm("tournament.organize"):
        raise PermissionDenied(
            "Only organizers can launch a tournament. Whoever runs this site can make you one."
        )


def is_invited(coach: User, table: Tournament, invitation: str) -> bool:
    is_open_to = not table.invitation or table.organizer_id == coach.pk
    return is_open_to or constant_time_compare(invitation.strip(), table.invitation)


def access_finished_table(table_id: int) -> Tournament:
    """Its secrets are unsealed."""
    tables = Tournament.objects.select_related("organizer")
    return get_object_or_404(tables, pk=table_id, phase=Phase.FINISHED)
