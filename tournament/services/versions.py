"""Refusing a coach's change if what they were looking at is no longer there."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.http import Http404

from tournament.errors import Refusal
from tournament.models import Seat, User
from tournament.selectors.tables import latest_seat
from tournament.selectors.versions import SUBJECTS, Version, has_changed
from tournament.services.daylight import why_closed
from tournament.services.locking import locked_table

T = TypeVar("T")


def as_seen(service: Callable[..., T], *, day_only: bool = False) -> Callable[..., T]:
    """The service with one more argument, `version`, which is checked under the same lock.

    With `day_only`, the version's subject may have changed, so long as the seat and the day hold.
    """

    def guarded(coach: User, table_id: int, *, version: str = "", **arguments: Any) -> T:
        if not version:
            return service(coach, table_id, **arguments)
        if (seen := Version.parse(version)) is None:
            raise Refusal("That version can't be read. Look again, then try once more.")
        with locked_table(table_id):
            if (seat := latest_seat(coach, table_id)) is None:
                raise Http404
            if reason := _why_stale(seat, seen, day_only=day_only):
                raise Refusal(reason)
            return service(coach, table_id, **arguments)

    return guarded


def _why_stale(seat: Seat, seen: Version, *, day_only: bool) -> str | None:
    subject, night = SUBJECTS[seen.subject], seat.tournament.coming_night
    if seen.seat_id != seat.pk:
        what = f"That was for an earlier seat of yours, and your agent is now {seat.name}"
    elif subject.is_coaching and (closed := why_closed(seat)):
        return closed
    elif subject.is_coaching and seen.night != night:
        what = f"That was for night {seen.night}, and night {night} is next"
    elif not day_only and has_changed(seat, seen):
        what = f"{subject.name} has changed since you saw it"
    else:
        return None
    return f"{what}, so nothing was done. Look again, then try once more."
