"""Launching a table: quote its cost, test its models, and open it for entries."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Final

from django.conf import settings
from django.db import transaction

from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.meter import Tally
from agents.llm.probe import prove
from arena.game import AnyGame
from tournament.accounts.models import User
from tournament.accounts.permissions import require_organizer
from tournament.clubs.access import clubs_run_by
from tournament.common.errors import Refusal
from tournament.launching.checks import check_terms, field_naming, with_listed_names
from tournament.lifecycle import phases
from tournament.notices import posts
from tournament.notices.models import Post
from tournament.spending import meter
from tournament.spending.models import Budget
from tournament.spending.quotes import Quote
from tournament.tables import record
from tournament.tables.launch_terms import LaunchTerms
from tournament.tables.locking import LockedTable, create_locked, log_act
from tournament.tables.models import Series, Tournament

# For all the test calls together. A web request waits for them, and nginx allows it 150 seconds.
TEST_SECONDS: Final = 100


def quote(terms: LaunchTerms) -> Quote | None:
    """What the table's model calls would cost. None for a table of bots."""
    return check_terms(terms)[1]


def launch(organizer: User, terms: LaunchTerms) -> Tournament:
    return open_table(organizer, *try_models(organizer, terms))


def try_models(organizer: User, terms: LaunchTerms) -> tuple[LaunchTerms, dict[str, Tally]]:
    """Make test calls to each model, so that no coach pays for a table that can't be played.

    It returns the last two arguments of `open_table`. The calls are slow: hold no transaction.
    """
    require_organizer(organizer)
    if terms.club is not None and not clubs_run_by(organizer).filter(pk=terms.club).exists():
        raise Refusal("You don't organize for that club.", field="club")
    table, _ = check_terms(terms)
    terms = with_listed_names(terms)
    # All at once, since a web request is waiting.
    with ThreadPoolExecutor(len(table.all_models) or 1) as pool:
        tallies = list(pool.map(partial(_test_calls_to, terms, table.game), table.all_models))
    return terms, dict(zip(table.all_models, tallies, strict=True))


def _test_calls_to(terms: LaunchTerms, game: AnyGame, name: str) -> Tally:
    provider, tally = settings.PROVIDERS.find(name), Tally()
    try:
        # An organizer is waiting, so these few calls skip the provider's queue.
        model = Model(provider, tally, meter_has_slots=True)
        prove(model, game, seconds=TEST_SECONDS)
    except Outage as outage:
        # A test call holds no player's text, so it is safe to show the provider's error.
        raise Refusal(
            f"The test call to {name} failed. {outage}", field=field_naming(terms, name)
        ) from None
    return tally


@transaction.atomic
def open_table(organizer: User, terms: LaunchTerms, test_calls: Mapping[str, Tally]) -> Tournament:
    """`test_calls` has the tally of each model's test calls, by name. They go on its bill."""
    unsaved, cost = check_terms(terms)
    unsaved.organizer = organizer
    if unsaved.repeats:
        unsaved.series = Series.objects.create(cap=cost.cap if cost else 0)
    table = create_locked(unsaved)
    record.commit_to_a_match(table)
    if cost:
        _open_budget(table, cost, test_calls)
    log_act(table, "Launched the tournament.")
    posts.announce(table, Post.Occasion.OPENED)
    phases.advance(table)
    return table


def _open_budget(table: LockedTable, cost: Quote, test_calls: Mapping[str, Tally]) -> None:
    budget = Budget.objects.create(
        tournament=table,
        expected=cost.expected,
        cap=cost.table_cap,
        chat_share=cost.chat_share,
        rehearsal_share=cost.rehearsal_share,
        cap_a_seat=cost.cap_a_seat,
    )
    for line in cost.lines:
        tariff = budget.tariffs.create(
            model=line.model,
            provider=line.provider.name,
            was_in_file=bool(line.provider.name) and line.model in settings.PROVIDERS.models,
            input_price=line.price.input,
            cached_input_price=line.price.cached_input,
            cache_write_price=line.price.written_input,
            output_price=line.price.output,
            night_share=line.night_share,
        )
        meter.note_test_calls(tariff, test_calls[line.model].readings)
