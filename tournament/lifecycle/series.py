"""Opening another table when one fills, within the cap of their series.

A series is locked after its table, and no other table after that. So a table that ends may read
the last table of its series, but must never write to it.
"""

import re
from typing import Final

from django.conf import settings
from django.utils import timezone

from agents.llm.providers import UnknownModel
from arena.games import find_game
from nightpact.formats.dollars import fine_dollars
from tournament.jobs import queue
from tournament.notices import posts
from tournament.notices.models import Mail, Post
from tournament.spending.costs import cap_to_repeat, committed_in
from tournament.spending.models import Budget, Tariff
from tournament.spending.quotes import PricedModel, quote_for
from tournament.tables import record
from tournament.tables.launch_terms import TERM_COLUMNS
from tournament.tables.locking import LockedTable, create_locked, log_act
from tournament.tables.models import Phase, Series, Tournament
from tournament.tables.organizers import may_be_followed

LAUNCHER_HAS_LEFT: Final = "its launcher can no longer launch tables here"


def lock_series(table: LockedTable) -> Series | None:
    locked = Series.objects.select_for_update(no_key=True)
    return locked.get(pk=table.series_id) if table.series_id else None


def begin_repeating(table: LockedTable) -> Series:
    series = lock_series(table) or Series()
    series.cap = cap_to_repeat(table)
    series.save()
    table.series = series
    return series


def stop_waiting(table: LockedTable) -> bool:
    """Stop the table's series from waiting for room under its cap. True if it was waiting."""
    series = lock_series(table)
    if not (series and series.is_waiting):
        return False
    series.is_waiting = False
    series.save()
    return True


def open_if_full(table: LockedTable) -> None:
    """Open the series' next table if this one has just filled. Call it before this one starts."""
    if not (table.repeats and _is_full(table) and (series := lock_series(table))):
        return
    last = series.tables.latest("pk")
    if not (last.repeats and last.phase == Phase.OPEN) or _has_a_free_seat(series):
        return
    if not may_be_followed(last):
        table.repeats = False
        table.save()
        _end(table, LAUNCHER_HAS_LEFT)
        return
    was_waiting = series.is_waiting
    series.starts_at = last.deadline
    _open_or_wait(series, last)
    if series.is_waiting and not was_waiting:
        text = "The next table waits for one of this series to end, and leave room under its cap."
        log_act(table, text)


def open_if_waiting(ended: LockedTable) -> None:
    """A table that ends frees what it didn't spend, which may leave room for the next one."""
    series = lock_series(ended)
    if not (series and series.is_waiting) or _has_a_free_seat(series):
        return
    last = series.tables.latest("pk")
    if last.phase == Phase.OPEN:
        # Downtime may have delayed its start since the series began to wait.
        series.starts_at = last.deadline
    if series.starts_at and series.starts_at <= timezone.now():
        stop_waiting(ended)
        return
    if not may_be_followed(last):
        _end(ended, LAUNCHER_HAS_LEFT)
        return
    _open_or_wait(series, last)
    if series.is_waiting and _is_idle(series):
        cap = fine_dollars(series.cap)
        _end(ended, f"its spending leaves no room for a table under its {cap} cap")


def next_table(last: Tournament, series: Series) -> Tournament:
    """Unsaved, on the terms of `last`. Its models were tested when the first was launched."""
    return on_the_same_terms(
        last,
        name=_next_name(last),
        deadline=series.starts_at,
        series_id=last.series_id,
        follows=last,
    )


def on_the_same_terms(last: Tournament, **different: object) -> Tournament:
    """Unsaved. It has the newest rules, even if `last` was launched under older ones."""
    game = find_game(last.game_name)
    same = {column: getattr(last, column) for column in (*TERM_COLUMNS, "organizer_id")}
    same["seat_count"] += last.empty_seats
    options = game.read_options(last.options, last.heat_seats or same["seat_count"])
    newest = {"rules_version": game.version, "options": options.model_dump(mode="json")}
    return Tournament(**same | newest | different)


def _end(table: LockedTable, reason: str) -> None:
    stop_waiting(table)
    log_act(table, f"Ended this series, as {reason}.")
    queue.start(Mail(tournament=table, occasion=Mail.Occasion.SERIES_END))


def _is_full(table: Tournament) -> bool:
    return table.seats.count() == table.coach_seats


def _has_a_free_seat(series: Series) -> bool:
    """A seat that was given up is filled before any new table opens."""
    return not all(map(_is_full, series.tables.filter(phase=Phase.OPEN)))


def _is_idle(series: Series) -> bool:
    return not series.tables.filter(ended_at=None).exists()


def _open_or_wait(series: Series, last: Tournament) -> None:
    sequel, room = next_table(last, series), series.cap - committed_in(series)
    budget = Budget.objects.filter(tournament=last).first()
    tariffs = list(budget.tariffs.all()) if budget else []
    if budget and budget.cap > room and _is_idle(series):
        # No more room will come, so the next table gets what is left.
        _shrink(sequel, budget, tariffs, room)
    series.is_waiting = budget is not None and budget.cap > room
    series.save()
    if not series.is_waiting:
        _open(create_locked(sequel), budget, tariffs)


def _shrink(sequel: Tournament, budget: Budget, tariffs: list[Tariff], cap: int) -> None:
    """Fit the budget and tariffs, in memory, to a lower cap. Do nothing if that is too low."""
    try:
        models = {
            tariff.model: PricedModel(settings.PROVIDERS.find(tariff.model), tariff.price)
            for tariff in tariffs
        }
    except UnknownModel:
        return
    quote = quote_for(sequel, models, cap)
    if quote.table_cap < quote.least:
        return
    budget.cap = quote.table_cap
    budget.chat_share, budget.rehearsal_share = quote.chat_share, quote.rehearsal_share
    shares = {line.model: line.night_share for line in quote.lines}
    for tariff in tariffs:
        tariff.night_share = shares[tariff.model]


def _open(sequel: LockedTable, budget: Budget | None, tariffs: list[Tariff]) -> None:
    """`budget` and `tariffs` are the last table's. They are saved as new rows."""
    record.commit_to_a_match(sequel)
    if budget:
        budget.tournament, budget.needed_cap = sequel, None
        budget.save(force_insert=True)
        for tariff in tariffs:
            tariff.pk, tariff.budget = None, budget
            tariff.save()
    log_act(sequel, "Opened this table when the one before it filled.")
    posts.announce(sequel, Post.Occasion.OPENED)


def _next_name(table: Tournament) -> str:
    numbered = re.fullmatch(r"(.*), table (\d+)", table.name) if table.follows_id else None
    stem, number = (numbered[1], int(numbered[2])) if numbered else (table.name, 1)
    return f"{stem[:66]}, table {number + 1}"
