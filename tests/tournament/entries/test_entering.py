from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.tournament.playing import balances, enter, fresh, launch
from tests.tournament.saved_agents.making import marlowe
from tests.tournament.web.pages import as_, url
from tournament.common.errors import Refusal
from tournament.money import ledger
from tournament.money.models import Transfer
from tournament.tables.models import Phase


def test_a_seat_costs_its_fee_which_goes_to_the_pot(organizer, coach):
    enter(coach, launch(organizer))

    assert (balances()["coach"], balances()["pot"]) == (85_00, 15_00)


def test_entering_twice_gives_one_seat_for_one_fee(organizer, coach):
    table = launch(organizer)

    assert enter(coach, table, "Zoë") == enter(coach, table, "Otto")
    assert balances()["coach"] == 85_00


def test_the_last_coachs_seat_starts_the_table(organizer, coach, rival):
    table = launch(organizer, house_seats=8)
    enter(coach, table)
    assert fresh(table).phase == Phase.OPEN

    enter(rival, table, "Otto")

    assert (fresh(table).phase, fresh(table).night, table.seats.count()) == (Phase.DAY, 1, 10)


def test_a_full_table_waits_for_its_start_and_takes_no_more(organizer, coach, rival):
    table = launch(organizer, house_seats=9, starts_at=timezone.now() + timedelta(hours=1))
    enter(coach, table)

    with pytest.raises(Refusal, match="last seat"):
        enter(rival, table, "Otto")

    assert (fresh(table).phase, balances()["rival"]) == (Phase.OPEN, 100_00)


def test_entries_close_at_the_start_even_if_the_tick_is_late(clock, organizer, coach):
    table = launch(organizer, starts_at=timezone.now() + timedelta(hours=1))
    clock.shift(timedelta(hours=1))

    with pytest.raises(Refusal, match="closed"):
        enter(coach, table)


def test_a_coach_who_cannot_pay_gets_no_seat(organizer, coach):
    enter(coach, launch(organizer, fee_cents=1))
    table = launch(organizer, fee_cents=100_00)

    with pytest.raises(Refusal, match=r"The fee is \$100, and you have \$99.99. Top up"):
        enter(coach, table)

    assert not table.seats.exists()


def test_a_name_like_a_rivals_is_refused_and_costs_nothing(organizer, coach, rival):
    table = launch(organizer)
    enter(coach, table, "Ada")

    with pytest.raises(Refusal) as raised:
        enter(rival, table, "Аda")

    assert (raised.value.field, balances()["rival"]) == ("name", 100_00)


def test_a_free_table_moves_no_money(organizer, coach):
    enter(coach, launch(organizer, fee_cents=0, house_seats=9))

    assert not Transfer.objects.exclude(kind=Transfer.Kind.GRANT).exists()


def test_play_money_tops_up_to_the_allowance_and_no_further(organizer, coach):
    enter(coach, launch(organizer))

    ledger.refill_wallet(coach)
    ledger.refill_wallet(coach)

    assert balances()["coach"] == 100_00


def test_the_entry_page_takes_as_many_queries_for_two_saved_agents_as_for_one(
    organizer, coach, django_assert_num_queries
):
    client, address = as_(coach), url(launch(organizer), "enter/")
    marlowe(coach)
    with CaptureQueriesContext(connection) as for_one:
        client.get(address)
    count = len(for_one)
    marlowe(coach, "Quill")

    with django_assert_num_queries(count):
        assert "Quill" in client.get(address).text
