"""When a table's dusks and dawns are due, and those as a calendar."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone
from icalendar import Alarm, Calendar, Event

from tournament.tables.models import Phase, Tournament
from tournament.web.routes import absolute


class Deadline(NamedTuple):
    # Stays the same when the time moves.
    key: str
    title: str
    at: datetime


def deadlines_of(table: Tournament) -> list[Deadline]:
    """The deadlines to come. At the quick pace only the next dusk is known; in a pause, none."""
    at = table.deadline
    if at is None or table.paused_at:
        return []
    deadlines = []
    if table.phase == Phase.OPEN:
        deadlines.append(Deadline("start", "The start", at))
        at += table.day_length
    if table.is_cup:
        return deadlines
    nights = len(table.field_sizes)
    for night in range(table.coming_night, nights + 1):
        if (table.phase, table.night) != (Phase.NIGHT, night):
            deadlines.append(Deadline(f"dusk-{night}", f"Dusk {night}: coaching closes", at))
            if table.night_length is None:
                break
            at += table.night_length
        deadlines.append(Deadline(f"dawn-{night}", f"Dawn {night}", at))
        at += table.day_length
    return deadlines


def events_of(table: Tournament) -> list[Event]:
    address = absolute(table.get_absolute_url())
    return [
        event_for(deadline, table.name, address, table.created_at)
        for deadline in deadlines_of(table)
    ]


def event_for(deadline: Deadline, name: str, address: str, since: datetime) -> Event:
    """`since` is when the thing at that address was made."""
    now = timezone.now()
    event = Event(uid=f"{deadline.key}@{address}", summary=f"{deadline.title} ({name})")
    event.add("dtstamp", now)
    # A calendar moves an event only for a copy with a higher number.
    event.add("sequence", max(int((now - since).total_seconds()), 0))
    event.add("dtstart", deadline.at)
    event.add("url", address)
    if deadline.key.startswith("dusk"):
        alarm = Alarm(action="DISPLAY", description=deadline.title)
        alarm.add("trigger", -timedelta(minutes=30))
        event.add_component(alarm)
    return event


def as_ical(events: Iterable[Event]) -> bytes:
    calendar = Calendar(version="2.0", prodid="-//Nightpact//EN")
    for event in events:
        calendar.add_component(event)
    return bytes(calendar.to_ical())
