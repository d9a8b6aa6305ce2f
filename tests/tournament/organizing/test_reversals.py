"""Undoing a mistaken record, by new entries in the ledger."""

import pytest
from django.db import connection

from tests.tournament.money.test_real_money import (
    cash_table,
    filled,
    pay,
    pay_back,
    real_money,
    sponsor,
)
from tests.tournament.playing import BRIEF, enter, fresh, launch, play_out, seat_of, verified, work
from tests.tournament.watching.test_page_weight import queries
from tests.tournament.web.pages import as_, url, words
from tournament.common.errors import Refusal
from tournament.entries import entering
from tournament.money.audit import audit
from tournament.money.balances import Position, movements_of, position_of
from tournament.money.models import Transfer
from tournament.notices.models import Mail
from tournament.organizing import bookkeeping, controls
from tournament.tables.models import Seat


def reverse(table, seat):
    bookkeeping.reverse_payment(table.organizer, table.pk, seat.payment.pk)


def reverse_top_up(table):
    bookkeeping.reverse_top_up(table.organizer, table.pk, table.sponsorships.last().pk)


def test_before_the_start_the_seat_is_held_again_and_can_be_paid_for(organizer, coach, mailoutbox):
    table = cash_table(organizer, service_fee_cents=1_00)
    seat = enter(verified(coach), table)
    pay(table, seat)
    recorded = list(Transfer.objects.order_by("id").values())

    reverse(table, seat)
    work(Mail)

    assert list(Transfer.objects.order_by("id").values())[: len(recorded)] == recorded
    assert real_money() == {}
    assert Seat.in_any_state.get().state == Seat.State.HELD
    assert table.acts.last().text == "Reversed the record of a coach's payment of $16."
    (letter,) = mailoutbox
    assert "Your seat is held until you pay" in letter.body
    with pytest.raises(Refusal, match="nothing to reverse"):
        reverse(table, seat)
    pay(table, seat, "the real one")
    assert real_money() == {"till": -16_00, "pot": 15_00, "takings": 1_00}


def test_the_books_count_once_a_payment_that_was_reversed_and_recorded_again(organizer, coach):
    table = cash_table(organizer, service_fee_cents=2_00)
    seat = enter(verified(coach), table)
    pay(table, seat)
    sponsor(table, 5000_00, reference="cheque")

    reverse(table, seat)
    reverse_top_up(table)
    assert movements_of(table) == []
    pay(table, seat, "the real one")

    assert {moved.what: moved.cents for moved in movements_of(table)} == {
        "Paid in": 17_00,
        "Entry fee": 15_00,
        "Service fee": 2_00,
    }


def test_after_the_start_the_agent_plays_on_and_its_coach_owes_the_fee(organizer, coach):
    table = filled(cash_table(organizer, service_fee_cents=1_00), coach)
    seat = seat_of(coach, table)

    reverse(table, seat)

    assert real_money() == {"till": -64_00, "wallet": -16_00, "pot": 75_00, "takings": 5_00}
    assert position_of(table) == Position(64_00, 16_00, in_pot=75_00, owed=0, earned=5_00)
    assert "You owe organizer $16" in words(as_(coach).get("/home/"))
    assert "Still to collect $16" in words(
        as_(organizer).get(url(table, "console/books/")), "dt, dd"
    )
    pay(table, seat)
    assert real_money() == {"till": -80_00, "pot": 75_00, "takings": 5_00}


def test_a_cancellation_refunds_nothing_that_was_never_paid(organizer, coach, rival):
    table = filled(cash_table(organizer), coach, rival)

    reverse(table, seat_of(coach, table))
    controls.cancel(organizer, table.pk)
    reverse(table, seat_of(rival, table))

    assert [payout.payee for payout in table.payouts.all()] == ["cleo", "dmitri", "esme"]
    assert real_money() == {"till": -45_00, "wallet": 45_00}


def test_a_refund_that_is_recorded_must_be_reversed_before_its_payment(organizer, coach):
    table = cash_table(organizer)
    seat = enter(verified(coach), table)
    pay(table, seat)
    entering.withdraw(coach, table.pk)
    payout = table.payouts.get()
    pay_back(table, payout)

    with pytest.raises(Refusal, match="Reverse that record first"):
        reverse(table, seat)
    bookkeeping.reverse_payout(organizer, table.pk, payout.pk)
    assert real_money() == {"till": -15_00, "wallet": 15_00}
    reverse(table, seat)

    assert real_money() == {}
    assert not table.payouts.exists()


@pytest.mark.parametrize("open_table", [cash_table, launch])
def test_a_mistyped_top_up_leaves_the_pot(organizer, open_table):
    table = open_table(organizer)
    sponsor(table, 5000_00, reference="cheque")

    reverse_top_up(table)
    with pytest.raises(Refusal, match="reversed already"):
        reverse_top_up(table)
    sponsor(table, 50_00, reference="cheque")

    assert fresh(table).sponsored_cents == position_of(table).in_pot == 50_00
    assert audit().faults == []


def test_a_top_up_stands_if_the_organizer_plays_for_it_or_it_has_been_won(organizer):
    table = filled(cash_table(organizer, options=BRIEF), organizer)
    sponsor(table, 5_00, reference="cheque")

    with pytest.raises(Refusal, match="You play for this pot"):
        reverse_top_up(table)
    play_out(table)
    with pytest.raises(Refusal, match="has been won"):
        reverse_top_up(table)


def test_the_audit_finds_a_reversal_that_mirrors_nothing(organizer, coach):
    table = cash_table(organizer)
    seat = enter(verified(coach), table)
    pay(table, seat)
    reverse(table, seat)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE tournament_transfer SET key = 'undo_in:x' WHERE kind = 'undo_in'")

    assert audit().faults == ["Transfer undo_in:x does not mirror the transfer that it reverses."]


def test_the_books_make_no_query_for_each_top_up(organizer, coach):
    table, client, counts = filled(cash_table(organizer), coach), as_(organizer), []
    for cheque in ("first", "second"):
        sponsor(table, 5_00, reference=cheque)
        counts.append(queries(client, url(table, "console/books/")))

    assert counts[0] == counts[1]
