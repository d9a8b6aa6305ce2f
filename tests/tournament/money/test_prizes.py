"""A pot that is split by place."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tournament.playing import balances, finished
from tests.tournament.web.pages import as_, button_of, push, url, words
from tournament.money.audit import audit
from tournament.money.payouts import shares_of
from tournament.tables.models import Tournament


@pytest.mark.parametrize(
    ("pot", "ties", "shares"),
    [
        (150_00, [1, 1, 1, 7], [75_00, 45_00, 30_00, 0]),
        (150_00, [2, 1, 7], [120_00, 30_00, 0]),
        (150_00, [1, 3, 6], [75_00, 75_00, 0]),
        (101, [1, 1, 8], [51, 30, 20]),
        # All but two were disqualified.
        (80_00, [1, 1], [50_00, 30_00]),
    ],
)
def test_tied_seats_take_the_places_that_they_cover(pot, ties, shares):
    assert shares_of(pot, [50, 30, 20], ties) == shares


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(
    pot=st.integers(0, 10**7),
    prizes=st.lists(st.integers(1, 60), min_size=1, max_size=9).map(
        lambda all_: sorted(all_)[::-1]
    ),
    ties=st.lists(st.integers(1, 4), min_size=1, max_size=9),
)
def test_the_whole_pot_is_paid_and_no_seat_would_gain_by_a_worse_place(pot, prizes, ties):
    shares = shares_of(pot, prizes, ties)
    each = [cents / tied for cents, tied in zip(shares, ties, strict=True)]
    assert (sum(shares), each) == (pot, sorted(each, reverse=True))


def test_a_table_pays_its_places(organizer, coach):
    table = finished(organizer, coach, prizes=[60, 25, 15], fee_cents=3_33)

    assert sum(table.seats.values_list("prize_cents", flat=True)) == 16_65
    assert not table.seats.filter(place__gt=3, prize_cents__gt=0)
    assert table.seats.filter(place__gt=1, prize_cents__gt=0)
    assert (balances()["pot"], audit().faults) == (0, [])
    assert "split 60%, 25%, 15% by place" in words(as_(None).get(url(table)))


@pytest.mark.parametrize("typed", ["50, 30, 20", " 50% 30% 20% ", "50/30/20", "50;30;20"])
def test_prizes_are_read_as_people_type_them(organizer, typed):
    client, here = as_(organizer), "/tournaments/new/"
    push(client, button_of(client.get(here), "Launch"), here, name="Split", prizes=typed)
    assert Tournament.objects.get().prizes == [50, 30, 20]
