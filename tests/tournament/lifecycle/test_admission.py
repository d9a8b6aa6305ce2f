"""Starting with whoever came: the fewest seats, the time to pay, and the waiting list."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.tournament.api.callers import at, caller, error_of
from tests.tournament.clubs.making import enter_crowd
from tests.tournament.playing import (
    BRIEF,
    balances,
    enter,
    fresh,
    launch,
    person,
    play_out,
    verified,
    wait,
)
from tests.tournament.web.pages import as_, button_of, push, url, words
from tournament.common.errors import Refusal
from tournament.entries import entering
from tournament.lifecycle import series
from tournament.money.audit import audit
from tournament.organizing import bookkeeping, controls
from tournament.tables.models import Phase, Seat

HOUR = timedelta(hours=1)


def later(organizer, **terms):
    usual = {"seats": 5, "house": "none", "options": BRIEF, "starts_at": timezone.now() + 9 * HOUR}
    return launch(organizer, **usual | terms)


def state_of(seat):
    return Seat.in_any_state.get(pk=seat.pk).state


@pytest.mark.parametrize(
    ("came", "house", "seats"), [(7, "none", 7), (2, "bots", 5), (6, "bots", 6)]
)
def test_a_table_plays_with_whoever_came(clock, organizer, came, house, seats):
    table = later(organizer, seats=10, fewest_seats=5, house=house)
    enter_crowd(table, came)
    wait(clock, 9 * HOUR)

    table = play_out(table)
    assert (table.phase, table.seats.count(), table.pot_cents) == ("finished", seats, seats * 15_00)
    assert series.on_the_same_terms(table).seat_count == 10
    assert audit().faults == []


def test_with_too_few_it_is_cancelled_and_says_how_many_it_needed(clock, organizer):
    table = later(organizer, seats=10, fewest_seats=6)
    enter_crowd(table, 5)
    wait(clock, 9 * HOUR)

    assert fresh(table).ending == "Only 5 of the 6 seats it needs were taken by the start."
    assert balances()["coach0"] == 100_00


def test_an_unpaid_seat_goes_to_the_waiting_list_and_cancels_nothing(clock, organizer, mailoutbox):
    terms = {"payment_method": "cash", "how_to_pay": "At the bar.", "open_to_all": True}
    table = later(organizer, seats=6, fewest_seats=5, pay_within=2 * HOUR, **terms)
    seats = [
        enter(verified(person(name.lower())), table, name, wait=True)
        for name in ("Ada", "Bram", "Cleo", "Dov", "Eli", "Faye", "Gus")
    ]
    for seat in seats[:5]:
        bookkeeping.record_payment(organizer, table.pk, seat.payment.pk, reference=seat.name)
    assert [state_of(seat) for seat in seats[5:]] == ["held", "waiting"]

    wait(clock, 2 * HOUR)
    wait(clock, timedelta(seconds=2))
    assert [state_of(seat) for seat in seats[5:]] == ["lapsed", "held"]
    (promoted,) = [one for one in mailoutbox if "has come free" in one.subject]
    assert promoted.to == ["gus@example.com"]
    assert "held for you until Fri 1 Mar, 12:00" in promoted.body

    wait(clock, 7 * HOUR)
    assert (fresh(table).phase, table.seats.count()) == (Phase.DAY, 5)


def test_a_freed_seat_goes_to_the_first_who_can_pay(clock, organizer, mailoutbox):
    table = later(organizer, fee_cents=60_00)
    seated = enter_crowd(table, 5)
    poor, second, third = enter_crowd(table, 3, first=5, wait=True)
    assert balances()["coach5"] == 100_00
    enter(poor.coach, later(organizer, fee_cents=60_00))

    entering.withdraw(seated[0].coach, table.pk)
    assert list(map(state_of, (poor, second, third))) == ["missed", "seated", "waiting"]
    wait(clock, 9 * HOUR)

    assert (state_of(third), balances()["coach6"], balances()["coach7"]) == (
        "missed",
        40_00,
        100_00,
    )
    missed = {one.to[0]: one.body for one in mailoutbox if "no seat" in one.subject}
    assert "No seat came free" in missed["coach7@example.com"]
    assert "coach5@example.com" in missed


def test_nobody_is_put_on_the_list_unasked(organizer, coach):
    table = later(organizer)
    enter_crowd(table, 5)
    entry = {"name": "Zoë", "temperament": "Saint"}
    error_of(caller(coach).post(at(table, "seat/"), entry), 409, "refused")
    assert caller(coach).post(at(table, "seat/"), entry | {"wait": True}).data["state"] == "waiting"


def test_a_coach_joins_and_leaves_the_list_by_its_pages(organizer, coach):
    table, client = later(organizer), as_(coach)
    enter_crowd(table, 6, wait=True)
    here = url(table, "enter/")
    form = client.get(here)
    assert "behind 1" in words(form, "#full")

    page = push(client, button_of(form, "Join the waiting"), here, name="Zoë", temperament="Saint")
    assert "waiting list" in words(page)
    assert "2 more are waiting" in words(client.get(url(table)))
    assert "Zoë" not in as_(None).get(url(table)).text
    entering.withdraw(coach, table.pk)
    assert (Seat.in_any_state.get(coach=coach).state, balances()["coach"]) == ("missed", 100_00)


def test_the_list_has_an_end(organizer, coach, monkeypatch):
    monkeypatch.setattr(entering, "LONGEST_WAITING_LIST", 2)
    enter_crowd(table := later(organizer), 10, wait=True)
    with pytest.raises(Refusal, match="last seat has been taken"):
        enter(coach, table, wait=True)


def test_a_cancelled_table_closes_its_list(organizer):
    *_, waiting = enter_crowd(table := later(organizer), 6, wait=True)
    controls.cancel(organizer, table.pk)
    assert (state_of(waiting), audit().faults) == ("missed", [])


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"fewest_seats": 4}, "from 5 to 10"),
        ({"fewest_seats": 11}, "from 5 to 10"),
        ({"pay_within": HOUR}, "where you collect"),
        ({"prizes": [50, 40]}, "add up to 100"),
        ({"prizes": [40, 60]}, "largest first"),
        ({"prizes": [100, 0]}, "none of 0"),
        ({"prizes": []}, "add up to 100"),
        ({"fewest_seats": 5, "prizes": [50, 10, 10, 10, 10, 10]}, "at most 5 places"),
        ({"advance": 2}, "for a cup"),
        ({"entries": 1_001}, "at most 1,000"),
        ({"entries": 40, "advance": 6}, "From 1 to 5"),
        ({"entries": 40, "house_seats": 1}, "house has no seat"),
        ({"club": 9}, "that club"),
    ],
)
def test_terms_that_cannot_work_are_refused(organizer, terms, cause):
    with pytest.raises(Refusal, match=cause):
        launch(organizer, **terms)
