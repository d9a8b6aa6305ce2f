"""Hiding abuse from the public pages. The match, and so its record, is untouched."""

from functools import partial
from typing import NamedTuple

from django.db.models import Q
from django.shortcuts import get_object_or_404

from arena.talk import Said
from tournament.accounts.models import User
from tournament.common.errors import Refusal
from tournament.organizing.controls import as_organizer
from tournament.tables.access import access_organized_table
from tournament.tables.history import ClosedWindow
from tournament.tables.locking import lock_tables, log_act
from tournament.tables.models import Seat, Tournament
from tournament.tables.redaction import message_digest, seat_number
from tournament.tables.visibility import Viewpoint


def hide_message(organizer: User, table_id: int, *, digest: str, hidden: bool) -> None:
    """Hiding a message hides every copy of its words."""
    with as_organizer(organizer, table_id) as table:
        said = next((line for line in public_messages(table) if line.digest == digest), None)
        if said is None:
            raise Refusal("That is not one of this table's public messages.")
        if said.hidden != hidden:
            table.hidden_messages = sorted(set(table.hidden_messages) ^ {said.message.text})
            table.save()
            log_act(table, "Hid a message." if hidden else "Showed a hidden message again.")


def hide_name(organizer: User, table_id: int, seat_id: int, *, hidden: bool) -> None:
    """It hides the coach's name, the thoughts and published chat too. In a cup, at every heat."""
    shown = access_organized_table(organizer, table_id)
    with as_organizer(organizer, shown.cup_id or table_id) as table:
        if not access_organized_table(organizer, table_id).names_are_public:
            raise Refusal("Names are not shown before the start.")
        asked = get_object_or_404(shown.seats, pk=seat_id)
        seats = Seat.objects.filter(Q(entry=asked.entry_id) if asked.entry_id else Q(pk=seat_id))
        changed = seats.exclude(name_hidden=hidden).values("tournament")
        for one in lock_tables(Tournament.objects.filter(pk__in=changed)):
            seat, one.acting_organizer = seats.get(tournament=one), table.acting_organizer
            seats.filter(pk=seat.pk).update(name_hidden=hidden)
            number = seat_number(list(one.seats.only("pk", "tournament")), seat)
            log_act(one, f"{'Hid' if hidden else 'Showed'} the name of the agent in seat {number}.")


class Spoken(NamedTuple):
    night: int
    message: Said
    digest: str
    hidden: bool


def public_messages(table: Tournament) -> list[Spoken]:
    """Newest first, hidden ones too."""
    return [spoken_at(table, *said) for said in public_talk(table)]


def public_talk(table: Tournament) -> list[tuple[int, Said]]:
    """Newest first, each message with its night."""
    viewpoint = Viewpoint.of_organizer(table)
    key, talk = "all talk" if viewpoint.unsealed else "talk", []
    for window in reversed(viewpoint.windows):
        talk += window.once(key, partial(_talk_in, window, viewpoint))
    return talk


def spoken_at(table: Tournament, night: int, said: Said) -> Spoken:
    return Spoken(night, said, message_digest(said.text), said.text in table.hidden_messages)


def _talk_in(window: ClosedWindow, viewpoint: Viewpoint) -> list[tuple[int, Said]]:
    events = reversed(viewpoint.events_in(window))
    return [(window.night, event) for event in events if isinstance(event, Said)]
