"""Each term is declared once, and reaches the page, the table's row and the table that follows."""

from datetime import timedelta

from tests.tournament.playing import launch
from tests.tournament.web.pages import as_, soup
from tournament.clubs.management import found_club
from tournament.lifecycle import series
from tournament.tables.launch_terms import TERM_COLUMNS, TERMS
from tournament.tables.models import Tournament

COLUMNS = {field.attname for field in Tournament._meta.concrete_fields}
# What happens to one table, and so must not pass to the next. Any other column must.
ONE_TABLES_OWN = {
    *("id", "created_at", "follows_id", "sponsored_cents", "hidden_messages", "is_practice"),
    *("phase", "night", "counted_from", "ended_at", "ending", "standings", "commitment", "head"),
    *("paused_at", "paused_by_organizer", "pause_reason", "pause_remedy"),
    *("empty_seats", "cup_id", "heat_number", "is_published"),
}


def test_the_next_table_of_a_series_has_every_column_but_those_of_one_tables_own(organizer):
    last = launch(organizer, game="trust", repeats=True)
    last.series.starts_at = last.deadline = last.created_at + timedelta(days=1)
    # The rest are not read, so each can hold a value that no default could equal.
    read = {"id", "name", "deadline", "game_name", "rules_version", "options", "seat_count"}
    last.heat_seats, last.empty_seats = 10, 0
    of_the_series = last.series
    for column in COLUMNS - read - {"heat_seats", "empty_seats"}:
        setattr(last, column, object())

    following = series.next_table(last, of_the_series)

    copied = {name for name in COLUMNS if getattr(following, name) == getattr(last, name)}
    assert copied - {"empty_seats"} == COLUMNS - ONE_TABLES_OWN - {"name"}
    assert (following.name, following.follows) == ("The Cup, table 2", last)


def test_every_term_is_stored_in_columns_that_exist_and_are_long_enough():
    assert TERM_COLUMNS <= COLUMNS
    longest = {one.name: one.term.max_length for one in TERMS if one.term.max_length}
    assert longest == {name: Tournament._meta.get_field(name).max_length for name in longest}


def test_the_launch_page_draws_every_term_that_has_a_form_field(provider, organizer):
    found_club(organizer, name="The Owls")
    page = soup(as_(organizer).get("/tournaments/new/"))

    drawn = {element["name"] for element in page.select("#launch [name]")}
    assert {one.name for one in TERMS if one.form_field()} - drawn == set()
