from django.db.models import QuerySet

from tournament.models import Rehearsal, Seat


def rehearsals_of(seat: Seat) -> QuerySet[Rehearsal]:
    """Newest first, without their bulk."""
    return seat.rehearsals.defer("memory", "windows", "coaching").order_by("-id")


def rehearsals_left(seat: Seat) -> int:
    """Withdrawing and entering again gives a coach no more."""
    own = Rehearsal.objects.filter(seat__tournament=seat.tournament_id, seat__coach=seat.coach_id)
    used = own.exclude(stopped=Rehearsal.Stop.DUSK).count()
    return max(seat.tournament.rehearsals - used, 0)
