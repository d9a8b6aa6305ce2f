"""The tables that the front page shows off, and the list of them all."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from django.db.models import Q

from arena.moments import Moment
from arena.talk import Said
from tournament.tables.models import Phase, Tournament
from tournament.tables.overview import listed_tournaments
from tournament.tables.visibility import Viewpoint
from tournament.watching.chronicle import Chronicle
from tournament.watching.replay import words_on

ON_A_SHELF: Final = 6
LINES_FEATURED: Final = 2


class State(NamedTuple):
    title: str
    phases: tuple[Phase, ...]


STATES: Final = {
    "open": State("Taking entries", (Phase.OPEN,)),
    "playing": State("Playing now", (Phase.DAY, Phase.NIGHT, Phase.HEATS)),
    "finished": State("Finished", (Phase.FINISHED,)),
}


class Feature(NamedTuple):
    """As a spectator saw it, and with nothing of its ending."""

    table: Tournament
    chronicle: Chronicle
    moment: Moment | None
    talk: list[Said]


def newest_tables() -> list[Tournament]:
    """Enough to fill each shelf, and the latest published record that models played."""
    ids = listed_tournaments().values("pk")
    wanted = Q(pk__in=ids.filter(is_published=True).exclude(model="")[:1])
    for phase in {phase for state in STATES.values() for phase in state.phases}:
        wanted |= Q(pk__in=ids.filter(phase=phase)[:ON_A_SHELF])
    return list(listed_tournaments().filter(wanted))


def shelves_of(tables: Sequence[Tournament]) -> list[tuple[str, str, list[Tournament]]]:
    return [
        (name, title, shelf[:ON_A_SHELF])
        for name, (title, phases) in STATES.items()
        if (shelf := [table for table in tables if table.phase in phases])
    ]


def feature_among(tables: Sequence[Tournament]) -> Feature | None:
    """Models make better talk than bots, and a night is better live."""

    def appeal(table: Tournament) -> tuple[bool, ...]:
        is_live = table.phase == Phase.NIGHT and not table.paused_at
        return bool(table.model), is_live, table.is_published, table.is_over

    played = [table for table in tables if table.names_are_public and not table.is_cup]
    played = [table for table in played if table.has_its_game]
    if not (table := max(played, key=appeal, default=None)):
        return None
    seats = list(table.seats.defer("notes"))
    chronicle = Chronicle(Viewpoint.public(table, seats).sealed(), seats)
    if not table.is_over:
        events = (event for night in chronicle.nights[:1] for event in night.events)
        talk = [event for event in events if isinstance(event, Said) and event.text]
        return Feature(table, chronicle, None, talk[-LINES_FEATURED:])
    nights = {night.number: night for night in chronicle.nights}
    for moment in sorted(chronicle.moments[:-1], key=lambda moment: moment.is_their_doing):
        if words := words_on(moment, nights[moment.night]):
            return Feature(table, chronicle, moment, [said for said, _ in words])
    return Feature(table, chronicle, None, [])
