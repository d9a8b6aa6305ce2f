"""What pages and emails say of money is so."""

from tests.tournament.money.test_real_money import cash_table, pay, pay_back
from tests.tournament.notices.test_alerts import to
from tests.tournament.playing import enter, started, verified
from tests.tournament.web.pages import as_, url, words
from tournament.organizing import controls


def test_cancelling_a_cash_table_says_who_owes_and_never_that_it_is_refunded(
    organizer, coach, mailoutbox
):
    table = cash_table(organizer)
    pay(table, enter(verified(coach), table))
    assert "You will owe $15" in words(as_(organizer).get(url(table, "cancel/")))

    controls.cancel(organizer, table.pk)

    corner, letter = as_(coach).get(url(table, "seat/")), to(coach, mailoutbox)[-1]
    assert "has been cancelled" in letter.body
    for told in (words(corner), letter.body):
        assert "Your $15 is owed to you by organizer." in told
    pages = (corner, as_(None).get(url(table)), as_(organizer).get(url(table, "console/")))
    for told in (letter.subject, letter.body, *(page.text for page in pages)):
        assert "refunded" not in told
        assert "on its way" not in told
    assert "Refund due" in words(as_(coach).get("/home/statement/"))
    pay_back(table, table.payouts.get())
    assert "has recorded refunding your $15" in words(as_(coach).get(url(table, "seat/")))


def test_a_coach_whose_held_seat_is_cancelled_is_told_so(organizer, coach, mailoutbox):
    table = cash_table(organizer)
    enter(verified(coach), table)
    assert "coach, until they pay" in words(as_(organizer).get(url(table, "console/")), "#seats")

    controls.cancel(organizer, table.pk)

    (letter,) = to(coach, mailoutbox)
    for told in (letter.body, words(as_(coach).get(url(table, "seat/")))):
        assert "The table was cancelled while your seat was held." in told
        assert "No payment of yours is recorded." in told
        assert "in time" not in told
    assert not to(organizer, mailoutbox)


def test_a_coach_is_told_that_their_play_money_is_back(organizer, coach, mailoutbox):
    controls.cancel(organizer, started(organizer, coach).pk)

    (letter,) = to(coach, mailoutbox)
    assert "The organizer cancelled it. Your $15 is back in your balance." in letter.body


def test_nobody_is_promised_a_refund_for_a_free_seat(organizer, coach, mailoutbox):
    table = cash_table(organizer, fee_cents=0)
    seat = enter(verified(coach), table)
    asked = as_(organizer).get(url(table, f"console/seats/{seat.pk}/remove/"))

    controls.remove_entrant(organizer, table.pk, seat.pk)

    assert "Their seat was free." in words(asked)
    assert "nothing to refund" in to(coach, mailoutbox)[0].body
