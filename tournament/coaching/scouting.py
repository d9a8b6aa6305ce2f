"""The dossiers on a seat's rivals, for its coach's page and its agent's prompts."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.scouting import Dossier, dossiers
from tournament.tables.matches import view_of
from tournament.tables.models import Seat, Tournament


class Scouted(NamedTuple):
    dossier: Dossier
    seat: Seat
    # The saved agent whose public page has more. None if there is none, or its name is hidden.
    agent_id: int | None


def scout(own: Seat) -> list[Scouted]:
    """Empty before the start, when names are secret."""
    table = own.tournament
    if not table.names_are_public:
        return []
    seats = {seat.name: seat for seat in table.seats.select_related("saved_agent")}
    for hidden in (seat for seat in seats.values() if seat.name_hidden):
        # Either would tell whose agent it is.
        hidden.emblem = hidden.earlier_record = ""
    return [
        Scouted(dossier, seat := seats[dossier.rival], _page_of(seat))
        for dossier in dossiers(view_of(own), _records(seats.values()))
    ]


def records_for_agents(table: Tournament, seats: Iterable[Seat]) -> dict[str, str] | None:
    return _records(seats) if table.scouting else None


def _records(seats: Iterable[Seat]) -> dict[str, str]:
    return {seat.name: seat.earlier_record for seat in seats}


def _page_of(seat: Seat) -> int | None:
    agent = seat.saved_agent
    is_shown = agent and seat.earlier_record and not agent.is_deleted
    return seat.saved_agent_id if is_shown else None
