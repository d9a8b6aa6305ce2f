"""A practice table is free, unrated and unlisted, and gives its coach no organizer's powers."""

from datetime import timedelta

import pytest

from arena.games import GAMES
from tests.tournament.api.callers import API, at, caller, error_of
from tests.tournament.playing import balances, fresh, play_out, wait
from tests.tournament.saved_agents.making import marlowe
from tests.tournament.web.pages import as_, button_of, push, url, words
from tournament.common.errors import Refusal
from tournament.notices.models import Mail
from tournament.practice import practice_tables
from tournament.practice.practice_tables import DAY, MOST_AT_ONCE, open_practice_table
from tournament.ratings.models import Rating
from tournament.saved_agents.results import results_by_version
from tournament.tables.models import Tournament


def test_any_coach_plays_one_out_and_it_leaves_no_mark(coach):
    agent, client, before = marlowe(coach), as_(coach), balances()["coach"]

    corner = push(client, button_of(client.get("/home/practice/"), "Open"), "/home/practice/")
    assert "Day 1" in words(corner, "#phase")
    assert "Always honor" in words(corner, "#red-lines")
    table = play_out(Tournament.objects.get())

    assert (table.phase, balances()["coach"]) == ("finished", before)
    assert Rating.objects.count() == Mail.objects.count() == 0
    assert not results_by_version([agent.latest])
    assert table.name not in words(as_(None).get("/"))
    assert "wins" in words(client.get(url(table, "seat/")), ".winner")


@pytest.mark.parametrize("game", GAMES)
def test_each_game_has_one_and_its_coach_has_no_console(coach, game):
    api = caller(coach)

    seat = api.post(f"{API}/me/practice/", {"game": game, "name": "Quill"}).json()

    table = Tournament.objects.get(pk=seat["tournament"])
    assert (table.game_name, table.phase, table.model) == (game, "day", "")
    error_of(
        api.post(at(table, "console/top-ups/"), {"sponsor": "Me", "cents": 5}), 404, "not_found"
    )
    assert "Console" not in words(as_(coach).get(url(table)))
    assert api.get(f"{API}/me/tournaments/").json()["results"] == []


def test_a_refused_name_leaves_no_table_behind(coach):
    with pytest.raises(Refusal, match="2 to 24"):
        open_practice_table(coach, game="pact", name="X")

    assert not Tournament.objects.exists()


def test_only_a_few_run_at_once_and_one_that_is_left_plays_on(coach, clock):
    seats = [open_practice_table(coach, game="pact", name="Quill") for _ in range(MOST_AT_ONCE)]
    with pytest.raises(Refusal, match="Play one of them out"):
        open_practice_table(coach, game="pact", name="Quill")

    wait(clock, DAY + timedelta(seconds=1))

    assert fresh(seats[0].tournament).night == 2


def test_a_full_site_sends_nobody_to_look_for_tables_that_are_not_theirs(coach, rival, monkeypatch):
    monkeypatch.setattr(practice_tables, "MOST_ON_THE_SITE", 1)
    open_practice_table(rival, game="pact", name="Quill")

    notice = words(as_(coach).get("/home/practice/"), "main .notice")

    assert notice.startswith("The site has as many")
    assert "Any of your own are under Your seats" in notice
