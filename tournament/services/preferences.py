"""A coach's say in how they are told things, and what of theirs is shown."""

from tournament.access import access_own_seat
from tournament.errors import Refusal
from tournament.models import User
from tournament.time_zones import find_zone


def set_preferences(coach: User, *, time_zone: str, wants_mail: bool) -> None:
    zone = find_zone(time_zone)
    if time_zone and zone is None:
        raise Refusal("Name a time zone such as Europe/Paris or UTC.", field="time_zone")
    coach.time_zone, coach.wants_mail = zone.key if zone else "", wants_mail
    coach.save(update_fields=["time_zone", "wants_mail"])


def learn_time_zone(coach: User, from_browser: str) -> None:
    """An email has no browser to ask."""
    if not coach.time_zone and find_zone(from_browser):
        set_preferences(coach, time_zone=from_browser, wants_mail=coach.wants_mail)


def set_sharing(
    coach: User, table_id: int, *, shares_thoughts: bool, shares_coaching: bool
) -> None:
    """Neither is shown before the end, and either can be taken back at any time."""
    seat = access_own_seat(coach, table_id)
    seat.shares_thoughts, seat.shares_coaching = shares_thoughts, shares_coaching
    seat.save(update_fields=["shares_thoughts", "shares_coaching"])
