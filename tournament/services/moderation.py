"""Hiding abuse from the public pages. The match, and so its record, is untouched."""

from django.shortcuts import get_object_or_404

from tournament.errors import Refusal
from tournament.models import Phase, User
from tournament.selectors.consoles import public_messages
from tournament.selectors.veils import seat_number
from tournament.services.organizing import acting, log


def hide_message(organizer: User, table_id: int, *, digest: str, hidden: bool) -> None:
    """Hiding a message hides every copy of its words."""
    with acting(organizer, table_id) as table:
        said = next((line for line in public_messages(table) if line.digest == digest), None)
        if said is None:
            raise Refusal("That is not one of this table's public messages.")
        if said.hidden != hidden:
            table.hidden_messages = sorted(set(table.hidden_messages) ^ {said.message.text})
            table.save()
            log(table, "Hid a message." if hidden else "Showed a hidden message again.")


def hide_name(organizer: User, table_id: int, seat_id: int, *, hidden: bool) -> None:
    """Its coach's name, its thoughts and any published chat go with it."""
    with acting(organizer, table_id) as table:
        if table.phase == Phase.OPEN:
            raise Refusal("Names are not shown before the start.")
        seat = get_object_or_404(table.seats, pk=seat_id)
        if seat.name_hidden != hidden:
            seat.name_hidden = hidden
            seat.save(update_fields=["name_hidden"])
            number = seat_number(list(table.seats.only("pk", "tournament")), seat)
            log(table, f"{'Hid' if hidden else 'Showed'} the name of the agent in seat {number}.")
