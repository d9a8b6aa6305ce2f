from django.db.models import QuerySet

from tournament.models import Rehearsal, Seat


def rehearsals_of(seat: Seat) -> QuerySet[Rehearsal]:
    """Newest first, without their bulk."""
    return seat.rehearsals.defer("memory", "windows", "coaching").order_by("-id")


def rehearsals_left(seat: Seat) -> int:
    used = seat.rehearsals.exclude(stopped=Rehearsal.Stop.DUSK).count()
    return max(seat.tournament.rehearsals - used, 0)
