from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils import timezone

from tests.tournament.api.callers import API, caller, error_of
from tests.tournament.playing import balances, dusk, enter, fresh, launch, open_jobs, started
from tournament.accounts import permissions
from tournament.common.errors import Refusal
from tournament.organizing import controls
from tournament.tables.models import Phase, Tournament


def test_the_usual_table_is_ten_seats_at_fifteen_dollars(organizer):
    table = launch(organizer)

    assert (table.seat_count, table.fee_cents, table.pot_cents) == (10, 15_00, 150_00)
    assert table.phase == Phase.OPEN
    assert len(table.match.seed) == 32


def test_only_an_organizer_can_launch(coach):
    with pytest.raises(PermissionDenied):
        launch(coach)


@pytest.mark.parametrize(
    ("plan", "field"),
    [
        ({"seats": 4}, "seats"),
        ({"seats": 21}, "seats"),
        ({"game": "chess"}, "game"),
        ({"options": {"talk_windows": 9}}, "options"),
        ({"fee_cents": 100_01}, "fee_cents"),
        ({"model": "with-no-server"}, "model"),
        ({"house": "model"}, "house"),
        ({"house_seats": 11}, "house_seats"),
        ({"house_seats": 1, "house": "none"}, "house_seats"),
        ({"day_length": timedelta(0)}, "day_length"),
        ({"night_length": timedelta(hours=1)}, "night_length"),
        ({"rehearsals": -1}, "rehearsals"),
        ({"starts_at": timezone.now()}, "starts_at"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_at_its_fault(organizer, plan, field):
    with pytest.raises(Refusal) as raised:
        launch(organizer, **plan)

    assert raised.value.field == field
    assert not Tournament.objects.exists()


def test_starting_now_fills_the_empty_seats_at_the_houses_cost(organizer, coach):
    table = launch(organizer)
    enter(coach, table, "Аda")

    controls.start_now(organizer, table.pk)

    assert fresh(table).phase == Phase.DAY
    assert table.seats.filter(coach=None).count() == 9
    assert not table.seats.filter(name="Ada").exists()
    assert (balances()["house"], balances()["pot"]) == (-135_00, 150_00)


def test_a_table_without_house_agents_cannot_start_with_empty_seats(organizer):
    table = launch(organizer, house="none")

    with pytest.raises(Refusal, match="empty"):
        controls.start_now(organizer, table.pk)


def test_cancelling_in_the_night_stops_the_agents_and_refunds_everyone_once(organizer, coach):
    table = dusk(started(organizer, coach))

    controls.cancel(organizer, table.pk)
    with pytest.raises(Refusal, match="already over"):
        controls.cancel(organizer, table.pk)

    assert fresh(table).phase == Phase.CANCELLED
    assert not open_jobs().exists()
    assert [balances()[name] for name in ("coach", "house", "pot")] == [100_00, 0, 0]


@pytest.mark.parametrize("action", [controls.start_now, controls.cancel])
def test_another_organizer_cannot_touch_the_table(organizer, rival, action):
    permissions.set_organizer(rival, allowed=True)

    with pytest.raises(Http404):
        action(rival, launch(organizer).pk)


def test_a_cache_read_priced_above_the_input_is_refused_on_the_term_that_gave_it(
    provider, organizer
):
    price = {"input": "1", "cached_input": "2", "output": "3"}
    terms = {"name": "The Cup", "model": "test-model", "price": price}

    reply = caller(organizer).post(f"{API}/quotes/", terms)

    assert list(error_of(reply, 400, "invalid")["fields"]) == ["price"]
