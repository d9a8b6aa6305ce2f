"""Fees, refunds, cash tables, and the books that show them."""

import csv
from datetime import timedelta
from io import StringIO

import pytest
from allauth.account.models import EmailAddress
from django.core.management import call_command
from django.db import connection
from django.http import Http404
from django.utils import timezone

from nightpact.formats.spreadsheets import spreadsheet
from tests.tournament.playing import (
    SHORT,
    balances,
    enter,
    fresh,
    launch,
    person,
    play_out,
    started,
    verified,
    wait,
)
from tests.tournament.web.pages import as_, url, words
from tournament.common.errors import Refusal
from tournament.entries import entering
from tournament.money import ledger, payouts
from tournament.money.audit import audit
from tournament.money.balances import wallet_balance
from tournament.money.models import Account, Payout, Transfer
from tournament.organizing import bookkeeping, controls
from tournament.tables.models import Currency, Phase, Seat

NAMES = ("Ada", "Bruno", "Cleo", "Dmitri", "Esme")
CASH = {"payment_method": "cash", "how_to_pay": "At the door.", "seats": 5, "options": SHORT}


def cash_table(organizer, **plan):
    return launch(organizer, **CASH | {"open_to_all": True} | plan)


def pay(table, seat, reference="bank 1"):
    bookkeeping.record_payment(table.organizer, table.pk, seat.payment.pk, reference=reference)


def pay_back(table, payout, reference="bank 2"):
    bookkeeping.record_payout(table.organizer, table.pk, payout.pk, reference=reference)


def sponsor(table, cents, **gift):
    bookkeeping.add_to_pot(table.organizer, table.pk, cents=cents, **{"sponsor": "Acme"} | gift)


def filled(table, *coaches):
    others = [person(name.lower()) for name in NAMES[len(coaches) :]]
    for coach, name in zip([*coaches, *others], NAMES, strict=True):
        pay(table, enter(verified(coach), table, name), f"from {name}")
    return fresh(table)


def real_money():
    """By kind of account, once the audit has passed."""
    found = audit()
    assert found.faults == []
    return {kind: cents for kind, cents in found.totals[Currency.REAL].items() if cents}


def rows_of(sheet):
    return list(csv.reader(StringIO(sheet.decode("utf-8-sig"), newline="")))


def test_a_service_fee_leaves_the_pot_whole(organizer, coach):
    table = started(organizer, coach, service_fee_cents=2_00)

    assert wallet_balance(coach) == 83_00
    assert (balances()["pot"], balances()["takings"]) == (75_00, 2_00)
    assert table.pot_cents == 75_00
    assert audit().faults == []


def test_a_top_up_swells_the_pot_until_the_table_is_over(organizer, coach):
    table = started(organizer, coach)

    sponsor(table, 10_01)

    assert fresh(table).pot_cents == balances()["pot"] == 85_01
    assert audit().faults == []
    controls.cancel(organizer, table.pk)
    with pytest.raises(Refusal, match="no pot"):
        sponsor(table, 1_00)


def test_tied_winners_split_the_pot_to_the_cent(organizer, coach):
    table = started(organizer, coach)
    sponsor(table, 2)

    seats = list(table.seats.all())
    payouts.place_and_pay(fresh(table), [seats[:3], seats[3:]])

    assert sorted(seat.prize_cents for seat in table.seats.all()) == [0, 0, 25_00, 25_01, 25_01]
    assert balances()["pot"] == 0


def test_a_top_up_is_refused_if_it_is_malformed_or_repeated(organizer):
    table = cash_table(organizer)
    sponsor(table, 5_00, reference="cheque")

    for cents, gift, complaint in (
        (5_00, {"reference": "cheque"}, "already"),
        (5_00, {}, "reference"),
        (5_00, {"reference": "other", "sponsor": ""}, "Name the sponsor"),
        (0, {"reference": "other"}, "from a cent"),
        (bookkeeping.MOST_SPONSORED, {"reference": "other"}, "in all"),
    ):
        with pytest.raises(Refusal, match=complaint):
            sponsor(table, cents, **gift)
    assert real_money() == {"till": -5_00, "pot": 5_00}


def test_withdrawing_refunds_both_fees_and_frees_the_seat(organizer, coach):
    table = launch(organizer, service_fee_cents=2_00)
    enter(coach, table)

    entering.withdraw(coach, table.pk)

    assert wallet_balance(coach) == 100_00
    assert not table.seats.exists()
    with pytest.raises(Http404):
        entering.withdraw(coach, table.pk)
    enter(coach, table)
    assert wallet_balance(coach) == 83_00
    assert audit().faults == []


def test_after_the_start_only_a_cancellation_refunds(organizer, coach):
    table = started(organizer, coach, service_fee_cents=2_00)
    sponsor(table, 10_00)

    with pytest.raises(Refusal, match="too late"):
        entering.withdraw(coach, table.pk)
    controls.cancel(organizer, table.pk)

    assert wallet_balance(coach) == 100_00
    assert [balances()[kind] for kind in ("pot", "takings", "house")] == [0, 0, 0]
    assert audit().faults == []


def test_a_cash_table_from_the_first_payment_to_the_last_payout(organizer, coach):
    table = cash_table(organizer, service_fee_cents=1_00)
    assert enter(verified(coach), table, NAMES[0]).state == Seat.State.HELD
    assert real_money() == {}
    sponsor(table, 25_00, reference="cheque")

    assert filled(table, coach).phase == Phase.DAY
    assert real_money() == {"till": -105_00, "pot": 100_00, "takings": 5_00}

    play_out(table)
    assert real_money() == {"till": -105_00, "wallet": 100_00, "takings": 5_00}

    for payout in table.payouts.all():
        assert (payout.reason, payout.state) == (Payout.Reason.PRIZE, Payout.State.OWED)
        pay_back(table, payout)
    assert real_money() == {"till": -5_00, "takings": 5_00}


def test_recording_twice_moves_the_money_once(organizer, coach):
    table = cash_table(organizer)
    seat = enter(verified(coach), table)

    pay(table, seat)
    pay(table, seat)
    with pytest.raises(Refusal, match="recorded already"):
        pay(table, seat, "another")
    assert real_money() == {"till": -15_00, "pot": 15_00}

    entering.withdraw(coach, table.pk)
    payout = table.payouts.get()
    pay_back(table, payout)
    pay_back(table, payout)
    with pytest.raises(Refusal, match="recorded already"):
        pay_back(table, payout, "another")
    assert real_money() == {}


def test_only_the_organizer_records_and_only_with_a_reference(organizer, coach):
    table = cash_table(organizer)
    seat = enter(verified(coach), table)

    with pytest.raises(Http404):
        bookkeeping.record_payment(coach, table.pk, seat.payment.pk, reference="trust me")
    with pytest.raises(Http404):
        pay(cash_table(organizer), seat)
    for reference in ("", "x" * (bookkeeping.LONGEST_REFERENCE + 1)):
        with pytest.raises(Refusal, match="reference"):
            pay(table, seat, reference)
    assert real_money() == {}


def test_cash_for_a_seat_that_has_gone_is_owed_back(organizer, coach):
    table = cash_table(organizer)
    seat = enter(verified(coach), table)
    entering.withdraw(coach, table.pk)

    pay(table, seat)

    assert not table.seats.exists()
    assert real_money() == {"till": -15_00, "wallet": 15_00}


def test_a_cash_table_that_never_fills_owes_everything_back(organizer, coach, rival, clock):
    start = timezone.now() + timedelta(hours=1)
    table = cash_table(organizer, service_fee_cents=1_00, starts_at=start)
    pay(table, enter(verified(coach), table))
    enter(verified(rival), table, "Otto")
    sponsor(table, 25_00, reference="cheque")

    wait(clock, timedelta(hours=1))

    assert fresh(table).phase == Phase.CANCELLED
    owed = {payout.payee: payout.cents for payout in table.payouts.all()}
    assert owed == {"coach": 16_00, "Acme": 25_00}
    assert real_money() == {"till": -41_00, "wallet": 16_00, "sponsors": 25_00}
    for payout in table.payouts.all():
        pay_back(table, payout)
    assert real_money() == {}


def test_a_seat_for_real_money_needs_a_verified_email(organizer, coach):
    table = cash_table(organizer)
    address = EmailAddress.objects.create(user=coach, email=coach.email, primary=True)

    with pytest.raises(Refusal, match="verified email"):
        enter(coach, table)
    address.set_verified()

    assert enter(coach, table).state == Seat.State.HELD


@pytest.mark.parametrize("plan", [{"house": "bots"}, {"house_seats": 1}])
def test_a_cash_table_has_no_house_agents(organizer, plan):
    with pytest.raises(Refusal, match="cash prize"):
        cash_table(organizer, **plan)


def test_a_cash_table_is_by_invitation_unless_opened(organizer, coach):
    table = launch(organizer, **CASH)

    with pytest.raises(Refusal, match="by invitation"):
        enter(verified(coach), table)

    assert enter(coach, table, invitation=table.invitation)
    assert not cash_table(organizer).invitation


def test_an_organizer_who_plays_for_cash_cannot_pause_extend_or_cancel(organizer):
    table = filled(cash_table(organizer), organizer)

    with pytest.raises(Refusal, match="can't pause"):
        controls.pause(organizer, table.pk)
    with pytest.raises(Refusal, match="can't extend"):
        controls.extend_day(organizer, table.pk, timedelta(minutes=5))
    with pytest.raises(Refusal, match="can't cancel"):
        controls.cancel(organizer, table.pk)

    call_command("cancel", str(table.pk), stdout=StringIO())
    assert real_money() == {"till": -75_00, "wallet": 75_00}


def test_an_organizer_with_no_seat_can_pause_extend_and_cancel(organizer):
    table = filled(cash_table(organizer))

    controls.extend_day(organizer, table.pk, timedelta(minutes=5))
    controls.pause(organizer, table.pk)
    controls.cancel(organizer, table.pk)

    assert fresh(table).phase == Phase.CANCELLED


def test_play_money_and_real_money_never_mix(organizer, coach):
    table = cash_table(organizer, fee_cents=500_00)
    pay(table, enter(verified(coach), table))
    entering.withdraw(coach, table.pk)
    assert (wallet_balance(coach), wallet_balance(coach, Currency.REAL)) == (100_00, 500_00)

    enter(coach, launch(organizer, fee_cents=100_00))
    with pytest.raises(Refusal, match=r"you have \$0"):
        enter(coach, launch(organizer))
    assert enter(coach, cash_table(organizer)).state == Seat.State.HELD
    assert wallet_balance(coach, Currency.REAL) == 500_00

    real = Account.objects.get(owner=coach, currency=Currency.REAL)
    Transfer.objects.create(
        key="mixed", kind="grant", source=real, target=ledger.open_wallet(coach), cents=1
    )
    assert "Transfer mixed mixes play and real money." in audit().faults


def test_the_audit_command_passes_sound_books(organizer, coach):
    table = cash_table(organizer)
    pay(table, enter(verified(coach), table))
    said = StringIO()

    call_command("audit", stdout=said)

    assert "$15  in pots" in said.getvalue()
    assert "The books balance, over 4 transfers." in said.getvalue()


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("DELETE FROM tournament_transfer WHERE kind = 'fee'", "The pot account"),
        ("UPDATE tournament_transfer SET cents = cents + 1 WHERE kind = 'service'", "takings"),
        ("UPDATE tournament_payment SET cents = cents - 1", "The till account"),
        ("UPDATE tournament_payout SET cents = cents + 1", "The real money of rival"),
        ("UPDATE tournament_seat SET prize_cents = 1", "is not the prize that its seat won"),
        ("UPDATE tournament_tournament SET sponsored_cents = 1", "shows as sponsored"),
    ],
)
def test_the_audit_command_fails_on_damaged_books(organizer, coach, rival, damage, fault):
    table = cash_table(organizer, service_fee_cents=1_00)
    pay(table, enter(verified(coach), table))
    pay(table, enter(verified(rival), table, "Otto"))
    entering.withdraw(rival, table.pk)
    assert audit().faults == []
    with connection.cursor() as cursor:
        cursor.execute(damage)
    said = StringIO()

    with pytest.raises(SystemExit) as failure:
        call_command("audit", stdout=said)

    assert failure.value.code == 1
    assert fault in said.getvalue()


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("  =1", "'  =1"),
        ("\uff1d1", "'\uff1d1"),
        ("a;=1", "a;'=1"),
        ("a\n=1", "a\n'=1"),
        ('Zoë, "the 2-1 favourite"', 'Zoë, "the 2-1 favourite"'),
        (-5, "-5"),
    ],
)
def test_a_spreadsheet_holds_no_formula(typed, written):
    assert rows_of(spreadsheet([[typed]])) == [[written]]


def test_the_organizer_alone_gets_the_ledger_as_a_csv(organizer, coach):
    table = cash_table(organizer)
    pay(table, enter(verified(coach), table), "=1+1")
    sponsor(table, 5, sponsor="@Acme", reference="cheque")
    address = url(table, "console/ledger.csv")

    heading, *rows = rows_of(as_(organizer).get(address).content)

    assert heading[2:] == ["what", "who", "from", "to", "dollars", "money", "reference"]
    assert [row[2:] for row in rows] == [
        ["Paid in", "coach", "till", "wallet", "15.00", "real", "'=1+1"],
        ["Entry fee", "coach", "wallet", "pot", "15.00", "real", ""],
        ["Paid in", "'@Acme", "till", "sponsors", "0.05", "real", "cheque"],
        ["Sponsor's top-up", "'@Acme", "sponsors", "pot", "0.05", "real", ""],
    ]
    assert as_(coach).get(address).status_code == 404


def test_the_organizer_keeps_the_books_on_a_page(organizer, coach):
    table = cash_table(organizer)
    seat, client = enter(verified(coach), table), as_(organizer)
    assert "coach" in words(client.get(url(table, "console/books/")))

    client.post(url(table, f"console/payments/{seat.payment.pk}/"), {"reference": "bank in"})
    entering.withdraw(coach, table.pk)
    client.post(url(table, f"console/payouts/{table.payouts.get().pk}/"), {"reference": "bank out"})

    page = words(client.get(url(table, "console/books/")))
    assert "bank in" in page
    assert "bank out" in page
    assert real_money() == {}


def test_a_statement_shows_its_coach_every_movement(organizer, coach, rival):
    enter(coach, launch(organizer, name="For Fun", service_fee_cents=2_00))
    table = cash_table(organizer, name="For Keeps", fee_cents=40_00)
    pay(table, enter(verified(coach), table))
    entering.withdraw(coach, table.pk)

    page = words(as_(coach).get("/home/statement/"))

    assert "$83 of play money" in page
    for expected in ("For Fun", "Service fee", "For Keeps", "Paid in", "Refund", "real -$40"):
        assert expected in page
    assert "For " not in words(as_(rival).get("/home/statement/"))
    assert as_(None).get("/home/statement/").status_code == 302
