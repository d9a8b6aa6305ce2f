"""What an organizer's act depends on, as a short digest.

A page sends back the version of what it showed, and the act is refused if that has changed since.
"""

from arena.chain import digest_of
from tournament.models import Payment, Payout, Phase, Seat, Tournament
from tournament.selectors.tables import taken_seats

Versioned = Tournament | Seat | Payment | Payout


def console_version(thing: Versioned) -> str:
    facts: tuple[object, ...]
    match thing:
        case Tournament():
            seats = list(taken_seats(thing).values_list("pk", "state"))
            clock = (thing.phase, thing.night, thing.deadline, thing.paused_by_organizer)
            facts = (*clock, seats, thing.sponsored_cents)
        case Seat():
            facts = (thing.state,)
        case Payment():
            table = thing.seat.tournament
            stage = (table.phase == Phase.OPEN, table.is_over)
            facts = (*stage, thing.seat.state, bool(thing.paid_at), thing.reversals)
        case Payout():
            facts = (thing.state, thing.reversals)
    return digest_of(" ".join(map(str, (thing.pk, *facts))))[:16]


def has_changed(thing: Versioned, version: str) -> bool:
    """A caller that sends no version acts on the thing as it is."""
    return bool(version) and version != console_version(thing)
