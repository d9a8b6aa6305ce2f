"""Filling a production database with tables, from a script that has no other use for Django."""

import logging
import os
import random
from datetime import timedelta
from unittest import mock

import django
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from agents.cast import NAMES, stock_persona
from agents.llm.meter import Tally
from tests.production.deployment import production_environment


def use_database(url, **variables):
    """Tasks that this process sends go nowhere, and are left for the tick."""
    environment = production_environment(DATABASE_URL=url, REDIS_URL="redis://127.0.0.1:1/0")
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="tournament.config.settings", **variables)
    django.setup()
    logging.disable(logging.WARNING)
    call_command("migrate", verbosity=0)


def seat_tables(count, *, coaches, seed, model="test-model", **plan):
    """Tables on the model, on their first day: for each id, its coaches' API tokens."""
    from tournament.accounts import tokens
    from tournament.entries import entering
    from tournament.launching import launcher
    from tournament.tables.launch_terms import LaunchTerms

    organizer = _organizer()
    terms = LaunchTerms(
        name="The Cup", model=model, house="model", house_seats=10 - coaches, **plan
    )
    draws, seated = random.Random(seed), {}
    with mock.patch("secrets.token_hex", lambda size: draws.randbytes(size).hex()):
        for _ in range(count):
            table = launcher.open_table(organizer, terms, {terms.model: Tally()})
            seated[table.pk] = []
            for name in NAMES[:coaches]:
                (coach := _coach(name, table.pk)).save()
                entering.enter(coach, table.pk, name=name)
                seated[table.pk].append(tokens.issue(coach, name="script"))
    hang_up()
    return seated


def seat_free_tables(count, **plan):
    """The ids of tables of ten coaches who pay nothing. Several times as quick, as none enters."""
    from tournament.accounts.models import User
    from tournament.launching import launcher
    from tournament.lifecycle import phases
    from tournament.tables.launch_terms import LaunchTerms
    from tournament.tables.locking import locked_table
    from tournament.tables.models import Seat

    terms = LaunchTerms(name="The Cup", model="test-model", house="model", fee_cents=0, **plan)
    organizer, ids = _organizer(), []
    with transaction.atomic():
        for _ in range(count):
            ids.append(launcher.open_table(organizer, terms, {terms.model: Tally()}).pk)
            coaches = User.objects.bulk_create(_coach(name, ids[-1]) for name in NAMES[:10])
            Seat.objects.bulk_create(
                Seat(tournament_id=ids[-1], coach=coach, name=NAMES[n], persona=stock_persona(n))
                for n, coach in enumerate(coaches)
            )
            with locked_table(ids[-1]) as table:
                phases.advance(table)
    hang_up()
    return ids


def seat_programs(count, **plan):
    """Open tables of ten programs, on their first day: for each id, its seats' tokens."""
    from tournament.accounts import tokens
    from tournament.entries import entering
    from tournament.launching import launcher
    from tournament.tables.launch_terms import LaunchTerms

    terms = LaunchTerms(name="The Cup", allows_programs=True, fee_cents=0, **plan)
    organizer, seated = _organizer(), {}
    for _ in range(count):
        table = launcher.launch(organizer, terms)
        seated[table.pk] = []
        for name in NAMES[:10]:
            (coach := _coach(name, table.pk)).save()
            entering.enter(coach, table.pk, name=name, program=True)
            seated[table.pk].append(tokens.issue_for_seat(coach, table.pk))
    hang_up()
    return seated


def seat_cup(entries, *, seed, rounds=0, **plan):
    """The id of a full cup of bots, which starts in a day. With `rounds`, it begins a season."""
    from agents.bots import BOTS
    from tests.tournament.clubs.making import agent_name
    from tournament.clubs.management import found_club
    from tournament.entries import entering
    from tournament.launching import launcher
    from tournament.money import ledger
    from tournament.seasons.schedule import begin_season
    from tournament.tables.launch_terms import LaunchTerms

    organizer, draws = _organizer(), random.Random(seed)
    club, start = found_club(organizer, name="The Owls"), timezone.now() + timedelta(days=1)
    terms = LaunchTerms(name="The Open", club=club.pk, entries=entries, starts_at=start, **plan)
    with mock.patch("secrets.token_hex", lambda size: draws.randbytes(size).hex()):
        cup = launcher.launch(organizer, terms)
    if rounds:
        begin_season(organizer, tournament=cup.pk, name="Winter", time_zone="UTC", rounds=rounds)
    for name in map(agent_name, range(entries)):
        (coach := _coach(name, cup.pk)).save()
        ledger.open_wallet(coach)
        entering.enter(coach, cup.pk, name=name, temperament=draws.choice(BOTS["pact"]).name)
    hang_up()
    return cup.pk


def _organizer():
    from tournament.accounts.permissions import set_organizer

    organizer, _ = get_user_model().objects.get_or_create(username="organizer")
    set_organizer(organizer, allowed=True)
    return organizer


def _coach(name, table_id):
    username = f"{name.lower()}-{table_id}"
    return get_user_model()(username=username, email=f"{username}@example.com")


def hang_up():
    """So that this process's connections aren't counted among the site's."""
    connection.close()
    connection.close_pool()
