import pytest
from django.db import IntegrityError, transaction

from tests.tournament.playing import balances, play_out, started
from tournament.money import payouts
from tournament.money.models import Account, Transfer


@pytest.mark.parametrize(
    "edit",
    [
        lambda: Transfer.objects.update(cents=1),
        lambda: Transfer.objects.all().delete(),
        lambda: Transfer.objects.get().save(),
        lambda: Transfer.objects.get().delete(),
        lambda: Account.objects.get(kind="wallet").credits.update(cents=1),
    ],
)
def test_the_ledger_refuses_edits(coach, edit):
    with pytest.raises(TypeError, match="append-only"):
        edit()


def test_tied_winners_share_the_pot_to_the_cent(organizer, coach, rival):
    table = started(organizer, coach, rival, fee_cents=1)

    seats = list(table.seats.all())
    payouts.place_and_pay(table, [seats[:2], seats[2:]])

    assert sorted(table.seats.exclude(coach=None).values_list("prize_cents", flat=True)) == [2, 3]
    assert balances()["pot"] == 0


def test_the_database_itself_refuses_a_second_prize(organizer, coach):
    play_out(started(organizer, coach))
    prize = Transfer.objects.get(kind=Transfer.Kind.PRIZE)
    prize.pk = None

    with (
        pytest.raises(IntegrityError, match=r"(?i)unique.*_key\b|unique.*\.key"),
        transaction.atomic(),
    ):
        prize.save()
