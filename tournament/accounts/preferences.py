"""A user's time zone, and whether they want emails."""

from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.common.time_zones import UNKNOWN_ZONE, find_zone


def set_preferences(coach: User, *, time_zone: str, wants_mail: bool) -> None:
    zone = find_zone(time_zone)
    if time_zone and zone is None:
        raise Refusal(UNKNOWN_ZONE, field="time_zone")
    coach.time_zone, coach.wants_mail = zone.key if zone else "", wants_mail
    coach.save(update_fields=["time_zone", "wants_mail"])


def learn_time_zone(coach: User, from_browser: str) -> None:
    """Remember the browser's time zone for emails, unless the coach has chosen one."""
    if not coach.time_zone and find_zone(from_browser):
        set_preferences(coach, time_zone=from_browser, wants_mail=coach.wants_mail)
