from datetime import timedelta

import pytest

from tournament.durations import parse_duration, spelled


@pytest.mark.parametrize(
    "typed", ["90m", "90 MIN", "1.5h", "1,5 hours", "1h30m", "1 hour and 30 minutes", "5400 s"]
)
def test_ninety_minutes_however_it_is_typed(typed):
    assert parse_duration(typed) == timedelta(minutes=90)


@pytest.mark.parametrize("typed", ["12", "1:30", "1h30", "-5m", "2 months", "soon", "9" * 30 + "d"])
def test_a_length_without_a_clear_unit_is_not_guessed(typed):
    with pytest.raises(ValueError, match="its unit"):
        parse_duration(typed)


def test_a_length_is_spelled_so_that_it_reads_back():
    length = timedelta(days=1, hours=2, seconds=1)

    assert spelled(length) == "1 day 2 hours 1 second"
    assert parse_duration(spelled(length)) == length
