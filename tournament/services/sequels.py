"""Opening another table when one fills, within the cap of their series.

Always under a table's lock. The series is locked after it, and no other table after that.
"""

import re
from typing import Final

from arena.games import find_game
from tournament.models import Act, Budget, Mail, Phase, Series, Tournament
from tournament.money import fine_dollars
from tournament.selectors.spending import cap_to_repeat, committed_in
from tournament.services import queue, sealing

SAME_TERMS: Final = (
    *("organizer_id", "game_name", "seat_count", "fee_cents", "model", "house_models"),
    *("house", "house_seats", "pace", "day_length", "night_length", "deadline", "invitation"),
    *("repeats", "series_id", "allows_red_lines", "rehearsals"),
    *("service_fee_cents", "payment_method", "currency", "has_pot", "how_to_pay"),
)


def lock_series(table: Tournament) -> Series | None:
    locked = Series.objects.select_for_update(no_key=True)
    return locked.get(pk=table.series_id) if table.series_id else None


def begin_repeating(table: Tournament) -> Series:
    series = lock_series(table) or Series()
    series.cap = cap_to_repeat(table)
    series.save()
    table.series = series
    return series


def open_if_full(table: Tournament) -> None:
    """Before it starts."""
    if not (table.repeats and _is_full(table) and (series := lock_series(table))):
        return
    last = series.tables.latest("pk")
    others = series.tables.filter(phase=Phase.OPEN).exclude(pk=table.pk)
    # A seat that was given up is filled before any new table opens.
    if not (last.repeats and last.phase == Phase.OPEN and all(map(_is_full, others))):
        return
    budget = Budget.objects.filter(tournament=table).first()
    if budget and committed_in(series) + budget.cap > series.cap:
        _end(table, series)
    else:
        _open(table, last, budget)


def _is_full(table: Tournament) -> bool:
    return table.seats.count() == table.coach_seats


def _end(table: Tournament, series: Series) -> None:
    table.repeats = False
    table.save(update_fields=["repeats"])
    cap = fine_dollars(series.cap)
    text = f"Opened no other table, as the {cap} cap on this series has no room for one."
    Act.objects.create(tournament=table, text=text)
    queue.start(Mail(tournament=table, occasion=Mail.Occasion.SERIES_END))


def _open(table: Tournament, last: Tournament, budget: Budget | None) -> None:
    """Its models were proved for the first table."""
    terms = {name: getattr(table, name) for name in SAME_TERMS}
    # A new table has the newest rules, even if the one before it was launched under older ones.
    game = find_game(table.game_name)
    options = game.read_options(table.options, table.seat_count)
    terms |= {"rules_version": game.version, "options": options.model_dump(mode="json")}
    sequel = Tournament.objects.create(name=_next_name(last), follows=last, **terms)
    sealing.commit_to_a_match(sequel)
    if budget:
        tariffs = list(budget.tariffs.all())
        budget.tournament = sequel
        budget.save(force_insert=True)
        for tariff in tariffs:
            tariff.pk, tariff.budget = None, budget
            tariff.save()
    Act.objects.create(tournament=sequel, text="Opened this table when the one before it filled.")


def _next_name(table: Tournament) -> str:
    numbered = re.fullmatch(r"(.*), table (\d+)", table.name) if table.follows_id else None
    stem, number = (numbered[1], int(numbered[2])) if numbered else (table.name, 1)
    return f"{stem[:66]}, table {number + 1}"
