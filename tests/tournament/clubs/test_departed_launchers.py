"""A table whose launcher has been put out of its club, or may no longer launch."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.tournament.clubs.making import club_of
from tests.tournament.playing import enter, fresh, launch, person, verified, wait, work
from tests.tournament.web.pages import as_, soup, url, words
from tournament.accounts import own_data
from tournament.accounts.permissions import set_organizer
from tournament.clubs import management
from tournament.common.errors import Refusal
from tournament.entries import entering
from tournament.money.serializers import Bill
from tournament.notices.models import Mail
from tournament.organizing import bookkeeping, controls
from tournament.seasons import schedule
from tournament.tables.organizers import in_charge_of

DAY = timedelta(days=1)
CASH = {"payment_method": "cash", "how_to_pay": "At the door."}
SEASON = {"name": "Winter", "time_zone": "UTC", "rounds": 3}


@pytest.fixture
def club(organizer, rival):
    set_organizer(rival, allowed=True)
    return club_of(organizer, organizers=[rival])


@pytest.fixture(params=["banned", "revoked"])
def put_out(request, club, organizer, rival):
    if request.param == "banned":
        return lambda: management.ban(organizer, club.pk, username="rival")
    return lambda: set_organizer(rival, allowed=False)


def test_no_season_or_series_begins_with_it(club, organizer, rival, put_out):
    table = launch(rival, club=club.pk, starts_at=timezone.now() + DAY)
    assert "Open another" in words(as_(organizer).get(url(table, "console/")))
    put_out()

    assert "Open another" not in words(as_(organizer).get(url(table, "console/")))
    with pytest.raises(Refusal, match="must be able to launch"):
        controls.set_repeats(organizer, table.pk, repeats=True)
    with pytest.raises(Refusal, match="rival, in whose name"):
        schedule.begin_season(organizer, tournament=table.pk, **SEASON)


def test_the_owner_is_told_that_its_season_has_stopped(
    clock, club, organizer, rival, put_out, mailoutbox
):
    table = launch(rival, club=club.pk, starts_at=timezone.now() + DAY)
    schedule.begin_season(organizer, tournament=table.pk, **SEASON)
    put_out()
    wait(clock, DAY)

    (letter,) = mailoutbox
    assert letter.to == [organizer.email]
    assert "since rival, in whose name they would run, can no longer" in letter.body


def test_one_who_may_no_longer_launch_cannot_raise_their_own_tables_cap(provider, organizer):
    table = launch(organizer, model="test-model")
    set_organizer(organizer, allowed=False)

    with pytest.raises(Refusal, match="Only one who may launch"):
        controls.raise_cap(fresh(organizer), table.pk, 2 * table.budget.cap)


def test_it_sends_them_no_more_cash_and_they_are_told_who_records_what_they_owe(
    club, organizer, coach, rival, mailoutbox
):
    table = launch(rival, club=club.pk, **CASH)
    seat = enter(verified(coach), table, invitation=table.invitation)
    bookkeeping.record_payment(rival, table.pk, seat.payment.pk, reference="1")
    management.leave(rival, club.pk)

    door = as_(verified(organizer)).get(url(table, "enter/"))
    assert "takes no more entries" in words(door)
    assert not soup(door).select("main form")
    with pytest.raises(Refusal, match="takes no more entries"):
        enter(organizer, table, "Late")

    controls.cancel(organizer, table.pk)
    work(Mail)
    (letter,) = (mail for mail in mailoutbox if mail.to == [rival.email])
    assert f"ask {organizer.username} to record it" in letter.body
    assert "/books/" not in letter.body


def test_a_held_seat_is_no_longer_told_how_to_pay_them(club, organizer, coach, rival, mailoutbox):
    table = launch(rival, club=club.pk, **CASH)
    seat = enter(verified(coach), table, invitation=table.invitation)
    assert "At the door." in words(as_(coach).get(seat.get_absolute_url()))
    assert Bill(seat.payment).data["how_to_pay"] == "At the door."
    bookkeeping.record_payment(rival, table.pk, seat.payment.pk, reference="1")
    management.ban(organizer, club.pk, username="rival")
    bookkeeping.reverse_payment(organizer, table.pk, seat.payment.pk)
    work(Mail)

    (letter,) = (mail for mail in mailoutbox if "reversed" in mail.body)
    page = words(as_(coach).get(seat.get_absolute_url()))
    for text in (page, letter.body, Bill(seat.payment).data["how_to_pay"]):
        assert "no more entries or money" in text
        assert "At the door." not in text


def test_nobody_on_the_waiting_list_is_asked_to_pay_them(club, organizer, coach, rival):
    table = launch(rival, club=club.pk, seats=5, **CASH)
    others = [person(f"coach{n}") for n in range(4)]
    for entrant, name in zip((coach, *others), ("Ada", "Bo", "Cy", "Di", "Ed"), strict=True):
        enter(verified(entrant), table, name, invitation=table.invitation)
    waiting = enter(verified(organizer), table, "Late", wait=True)
    management.leave(rival, club.pk)
    assert "no more entries" in words(as_(organizer).get(waiting.get_absolute_url()))

    entering.withdraw(coach, table.pk)
    waiting.refresh_from_db()
    assert waiting.state == "missed"


def test_they_need_an_invitation_as_any_stranger_does(club, rival):
    table = launch(rival, club=club.pk, by_invitation=True)
    management.leave(rival, club.pk)

    with pytest.raises(Refusal, match="by invitation"):
        enter(rival, table)


def test_the_owner_cannot_leave_it_with_nobody_in_charge(club, organizer, rival):
    table = launch(rival, club=club.pk)
    management.leave(rival, club.pk)

    with pytest.raises(Refusal, match="A club of yours has a tournament"):
        own_data.close_account(organizer, username=organizer.username)
    controls.cancel(organizer, table.pk)
    own_data.close_account(organizer, username=organizer.username)
    assert in_charge_of(fresh(table)) == rival
