"""From a coach's words to a red line, with one tap and never without it."""

import pytest

from arena.red_lines import RedLine
from tests.model_server import willing
from tests.tournament.api.callers import at, caller, error_of
from tests.tournament.playing import on_model, play_night, say, seat_of
from tests.tournament.web.pages import as_, button_of, push, soup, url, words
from tournament.coaching import red_lines

SAID = "Honor unless they betrayed me."
MEANT = (RedLine("betray", when=("betrayed_me",)), RedLine("honor"))


@pytest.fixture(autouse=True)
def reading(provider):
    lines = [{"quote": SAID, "kind": line.kind, "when": line.when} for line in reversed(MEANT)]
    provider.respond = lambda call: (
        willing(call) | {"red_lines": lines} if call.is_folding else willing(call)
    )


def lines_of(coach, table):
    return red_lines.red_lines_of(seat_of(coach, table))


def test_an_offer_binds_nothing_until_it_is_tapped(organizer, coach):
    table, client = on_model(organizer, coach), as_(coach)
    say(coach, table, SAID)
    play_night(table)
    assert seat_of(coach, table).frozen_orders.get().coaching["red_lines"] == []

    page = push(client, button_of(client.get(url(table, "seat/")), "Draw these red lines"))

    assert lines_of(coach, table) == MEANT
    assert words(page, ".offer").startswith("Drawn as red lines")
    assert not soup(page).select(".offer button")


def test_an_offer_that_conflicts_says_so_and_draws_none_of_its_lines(organizer, coach):
    table, api = on_model(organizer, coach), caller(coach)
    red_lines.draw(coach, table.pk, kind="honor", when=["betrayed_me"])
    address = at(table, f"seat/messages/{say(coach, table, SAID).pk}/")

    page = as_(coach).get(url(table, "seat/"))

    assert "Remove that one first" in words(page, ".offer")
    assert not soup(page).select(".offer button")
    assert [line["kind"] for line in api.get(address).json()["offered_lines"]] == [
        "honor",
        "betray",
    ]
    assert "conflicts" in error_of(api.post(f"{address}draw/"), 409, "refused")["message"]
    assert len(lines_of(coach, table)) == 1


def test_none_is_asked_for_or_offered_where_red_lines_are_off(provider, organizer, coach):
    table = on_model(organizer, coach, allows_red_lines=False)

    assert say(coach, table, SAID).offered_lines == []
    assert not any("red_lines" in call.parts for call in provider.calls)
