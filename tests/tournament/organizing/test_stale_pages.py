"""An organizer's button acts on what its page showed, or is refused with a sentence."""

from datetime import timedelta

import pytest
from django.urls import resolve

from tests.tournament.api.callers import at, caller, error_of
from tests.tournament.money.test_real_money import cash_table, pay, pay_back
from tests.tournament.playing import enter, fresh, launch, play_night, started, verified
from tests.tournament.web.buttons import buttons_on
from tests.tournament.web.pages import as_, url
from tournament.config.urls import console_patterns
from tournament.entries import entering
from tournament.money.models import Payment, Transfer
from tournament.organizing import bookkeeping, controls

# These name their object in full, and set it to what they say, so a version would add nothing.
UNVERSIONED = {"hide_name", "hide_message", "reverse_top_up", "disqualify", "pairs"}


def refusals_after(change, table, *paths):
    """By label: why each versioned button on those pages is refused, once `change` has run."""
    client = as_(table.organizer)
    offered = [button for path in paths for button in buttons_on(client.get(url(table, path)))]
    change()
    before = table.acts.count(), Transfer.objects.count(), fresh(table).deadline
    refusals = {
        button.label: button.press(client) for button in offered if "version" in button.data
    }
    assert (table.acts.count(), Transfer.objects.count(), fresh(table).deadline) == before
    return refusals


def test_no_button_of_day_one_acts_on_day_two(organizer, coach):
    table = started(organizer, coach)

    refusals = refusals_after(lambda: play_night(table), table, "console/", "cancel/")

    why = "Nothing was done, as the table has changed. It is now day 2."
    assert refusals.keys() == {"Pause", "Extend day 1", "Cancel the tournament"}
    assert all(refusal.endswith(why) for refusal in refusals.values())


def test_a_table_is_not_started_or_cancelled_for_other_entrants_than_were_shown(
    organizer, coach, rival
):
    table = launch(organizer)
    seat = enter(coach, table)

    def swap():
        entering.withdraw(coach, table.pk)
        enter(rival, table)

    refusals = refusals_after(
        swap, table, "console/", "cancel/", f"console/seats/{seat.pk}/remove/"
    )

    assert "coach has withdrawn" in refusals.pop("Remove them")
    assert refusals.keys() == {"Start now", "Open another when it fills", "Cancel the tournament"}
    assert all("It has 1 seat taken." in refusal for refusal in refusals.values())


def test_an_old_resume_does_not_end_a_later_pause(clock, organizer, coach):
    table = started(organizer, coach)
    controls.pause(organizer, table.pk)

    def pause_again():
        clock.shift(timedelta(minutes=1))
        controls.resume(organizer, table.pk)
        controls.pause(organizer, table.pk)

    assert "you have paused it" in refusals_after(pause_again, table, "console/")["Resume"]


def test_a_payment_is_not_recorded_for_a_seat_that_has_been_given_up(organizer, coach):
    table = cash_table(organizer)
    enter(verified(coach), table)

    def enter_again():
        entering.withdraw(coach, table.pk)
        enter(coach, table)

    refusals = refusals_after(enter_again, table, "console/books/")

    assert "coach has withdrawn from that seat" in refusals["Record as paid"]
    assert not Payment.objects.exclude(paid_at=None).exists()


def test_an_entrant_who_has_paid_since_is_not_removed_as_one_who_had_not(organizer, coach):
    table = cash_table(organizer)
    seat = enter(verified(coach), table)

    refusals = refusals_after(lambda: pay(table, seat), table, f"console/seats/{seat.pk}/remove/")

    assert "coach is seated" in refusals["Remove them"]


def test_an_old_page_reverses_no_later_record(organizer, coach, rival):
    table = cash_table(organizer)
    seat = enter(verified(coach), table)
    pay(table, seat)
    pay(table, enter(verified(rival), table, "Otto"))
    entering.withdraw(rival, table.pk)
    payout = table.payouts.get()
    pay_back(table, payout)

    def correct_both():
        bookkeeping.reverse_payment(organizer, table.pk, seat.payment.pk)
        bookkeeping.reverse_payout(organizer, table.pk, payout.pk)
        pay(table, seat)
        pay_back(table, payout)

    refusals = refusals_after(correct_both, table, "console/books/")

    assert len(refusals) == 2
    assert all("has changed" in refusal for refusal in refusals.values())


def test_every_route_of_the_console_has_a_versioned_form_or_needs_none(organizer, coach, rival):
    cash, day, paused = cash_table(organizer), *(started(organizer, coach) for _ in range(2))
    controls.pause(organizer, paused.pk)
    for user, name in ((coach, "Zoë"), (rival, "Otto")):
        pay(cash, enter(verified(user), cash, name))
        entering.withdraw(user, cash.pk)
    pay_back(cash, cash.payouts.first())
    held = enter(coach, cash)
    pages = [url(table, "console/") for table in (cash, day, paused)]
    pages += [url(cash, "console/books/"), url(cash, f"console/seats/{held.pk}/remove/")]

    offered = [button for page in pages for button in buttons_on(as_(organizer).get(page))]

    versioned = {
        resolve(button.action).url_name for button in offered if button.data.get("version")
    }
    # The books' own form adds a top-up, whose sponsor and amount are typed.
    routes = {route.name for route in console_patterns} - {"books", "ledger"}
    assert routes - versioned == UNVERSIONED


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("post", "extend/", {"length": 60}),
        ("post", "pause/", {}),
        ("post", "resume/", {}),
        ("post", "cancel/", {}),
        ("put", "repeats/", {"repeats": False}),
    ],
)
def test_the_api_refuses_an_old_version_and_takes_a_new_one(organizer, coach, method, path, body):
    table, api = started(organizer, coach), caller(organizer)
    old = api.get(at(table, "console/")).json()["version"]
    controls.extend_day(organizer, table.pk, timedelta(minutes=1))
    new = api.get(at(table, "console/")).json()["version"]
    send, address = getattr(api, method), at(table, f"console/{path}")

    assert (
        "has changed" in error_of(send(f"{address}?version={old}", body), 409, "refused")["message"]
    )
    assert send(f"{address}?version={new}", body).status_code == 204


def test_the_api_gives_versions_of_seats_and_payments_and_needs_no_version(organizer, coach):
    table, api = cash_table(organizer), caller(organizer)
    enter(verified(coach), table)
    console = api.get(at(table, "console/")).json()
    (seat,), (payment,) = console["seats"], console["payments"]
    address = at(table, f"console/payments/{payment['id']}/")

    assert (
        api.put(f"{address}?version={payment['version']}", {"reference": "in"}).status_code == 204
    )
    error_of(api.delete(f"{address}?version={payment['version']}"), 409, "refused")
    removal = at(table, f"console/seats/{seat['id']}/?version={seat['version']}")
    error_of(api.delete(removal), 409, "refused")
    assert api.get(at(table, "console/")).json()["position"]["in_hand"] == 15_00
    assert api.delete(address).status_code == 204
    assert api.get(at(table, "console/")).json()["position"]["in_hand"] == 0
