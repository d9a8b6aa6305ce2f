"""Opening another table when one fills."""

import re
import secrets
from typing import Final

from tournament.models import Act, Budget, Match, Tournament

SAME_TERMS: Final = (
    *("organizer_id", "game_name", "rules_version", "options", "seat_count", "fee_cents", "model"),
    *("house", "house_seats", "pace", "day_length", "night_length", "deadline", "invitation"),
    *("repeats", "allows_red_lines", "rehearsals"),
)


def open_sequel(table: Tournament) -> None:
    """Under the table's lock, before it starts. Its model was proved for the first table."""
    if Tournament.objects.filter(follows=table).exists():
        return
    terms = {name: getattr(table, name) for name in SAME_TERMS}
    sequel = Tournament.objects.create(name=_next_name(table), follows=table, **terms)
    Match.objects.create(tournament=sequel, seed=secrets.token_hex(16))
    if budget := Budget.objects.filter(tournament=table).first():
        budget.tournament, budget.chat_forfeit = sequel, 0
        budget.save(force_insert=True)
    Act.objects.create(tournament=sequel, text="Opened this table when the one before it filled.")


def _next_name(table: Tournament) -> str:
    numbered = re.fullmatch(r"(.*), table (\d+)", table.name) if table.follows_id else None
    stem, number = (numbered[1], int(numbered[2])) if numbered else (table.name, 1)
    return f"{stem[:66]}, table {number + 1}"
