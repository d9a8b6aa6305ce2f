"""Opening another table when one fills."""

import re
from typing import Final

from arena.games import find_game
from tournament.models import Act, Budget, Tournament
from tournament.services import sealing

SAME_TERMS: Final = (
    *("organizer_id", "game_name", "seat_count", "fee_cents", "model", "house_models"),
    *("house", "house_seats", "pace", "day_length", "night_length", "deadline", "invitation"),
    *("repeats", "allows_red_lines", "rehearsals"),
    *("service_fee_cents", "payment_method", "currency", "has_pot", "how_to_pay"),
)


def open_if_full(table: Tournament) -> None:
    """Under the table's lock, before it starts. Its models were proved for the first table."""
    is_due = table.repeats and table.seats.count() == table.coach_seats
    if not is_due or Tournament.objects.filter(follows=table).exists():
        return
    terms = {name: getattr(table, name) for name in SAME_TERMS}
    # A new table has the newest rules, even if the one before it was launched under older ones.
    game = find_game(table.game_name)
    options = game.read_options(table.options, table.seat_count)
    terms |= {"rules_version": game.version, "options": options.model_dump(mode="json")}
    sequel = Tournament.objects.create(name=_next_name(table), follows=table, **terms)
    sealing.commit_to_a_match(sequel)
    if budget := Budget.objects.filter(tournament=table).first():
        tariffs = list(budget.tariffs.all())
        budget.tournament, budget.chat_forfeit = sequel, 0
        budget.save(force_insert=True)
        for tariff in tariffs:
            tariff.pk, tariff.budget = None, budget
            tariff.save()
    Act.objects.create(tournament=sequel, text="Opened this table when the one before it filled.")


def _next_name(table: Tournament) -> str:
    numbered = re.fullmatch(r"(.*), table (\d+)", table.name) if table.follows_id else None
    stem, number = (numbered[1], int(numbered[2])) if numbered else (table.name, 1)
    return f"{stem[:66]}, table {number + 1}"
