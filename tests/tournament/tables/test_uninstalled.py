"""Tables of a game that has gone, in every phase."""

from datetime import timedelta
from unittest import mock

import pytest

import arena.games
from agents.bots import BOTS, HOUSE_BOTS
from tests.tournament.api.callers import caller
from tests.tournament.clubs.making import club_of, season_at
from tests.tournament.playing import dusk, enter, fresh, launch, play_night, play_out, started, wait
from tests.tournament.test_secrets import PARAMETER, SCHEMA, addresses, routes
from tournament.coaching import red_lines
from tournament.money.balances import wallet_balance
from tournament.organizing import controls
from tournament.outages.retries import BROKEN
from tournament.practice import sparring
from tournament.saved_agents import seating
from tournament.tables.uninstalled import NOT_INSTALLED

TRUST = {"game": "trust", "seats": 4, "options": {"rounds": 4}}


@pytest.fixture
def uninstall():
    with pytest.MonkeyPatch.context() as patch:

        def uninstall():
            for by_game in (arena.games.GAMES, BOTS, HOUSE_BOTS):
                patch.setitem(by_game, "trust", by_game["trust"])
                del by_game["trust"]
            return patch.undo

        yield uninstall


def trust(organizer, coach, **plan):
    table = launch(organizer, **TRUST, house_seats=3, **plan)
    enter(coach, table, temperament="Turtle")
    return fresh(table)


def test_its_own_pages_say_so_and_no_other_breaks(
    transactional_db, uninstall, client, settings, organizer, coach
):
    settings.REQUESTS_A_MINUTE = 0
    club = club_of(organizer, coach)
    over = trust(organizer, coach, club=club.pk)
    red_lines.draw(coach, over.pk, kind="spare", player="")
    agent = seating.save_seat(coach, over.pk)
    sparred = sparring.spar_seat(coach, over.pk)
    season = season_at(club, terms=TRUST)
    tables = [play_out(over), play_night(trust(organizer, coach)), season.pattern]
    tables.append(dusk(trust(organizer, coach)))
    other = started(organizer, coach)
    names = {name for route, _ in routes() for name in PARAMETER.findall(route)}
    parameters = dict.fromkeys(names, (1,)) | {
        "table_id": [table.pk for table in (*tables, other)],
        "agent_id": [agent.pk],
        "club_id": [club.pk],
        "season_id": [season.pk],
        "sparring_id": [sparred.pk],
        "username": ["coach"],
        "game": ["pact", "trust"],
        "key": ["unknown"],
    }
    its_own = (*(f"/tournaments/{table.pk}/" for table in tables), f"/sparrings/{sparred.pk}/")
    uninstall()
    refused = set()

    for user in (coach, organizer):
        api = caller(user)
        for route, view in routes():
            client.force_login(user)
            for address in (
                addresses(route, view, parameters)
                if "unsent" not in route and route != SCHEMA
                else ()
            ):
                reply = (api if route.startswith("api/") else client).get(address)
                assert reply.status_code < 500 or route == "readyz", address
                if b"no longer installed on this site" in reply.getvalue():
                    refused.add(address)

    assert [one for one in refused if not any(part in one for part in its_own)] == []
    assert {table.get_absolute_url() for table in tables} <= refused
    assert "Trust (not installed)" in client.get("/").text


@pytest.mark.parametrize("begin", [lambda table: table, dusk], ids=["by day", "by night"])
def test_a_running_table_pauses_and_goes_on_once_the_game_is_back(
    uninstall, clock, organizer, coach, begin
):
    table = begin(trust(organizer, coach))
    install = uninstall()

    for _ in range(3):
        wait(clock, timedelta(minutes=11))
    assert fresh(table).pause_reason == NOT_INSTALLED.reason
    install()
    wait(clock, timedelta(minutes=11))

    assert play_out(table).phase == "finished"


def test_it_can_still_be_cancelled_and_refunded(uninstall, organizer, coach):
    before = wallet_balance(coach)
    table = play_night(trust(organizer, coach))
    uninstall()

    controls.cancel_as_operator(table.pk)

    assert (fresh(table).phase, wallet_balance(coach)) == ("cancelled", before)


def test_a_day_loses_none_of_its_time(uninstall, clock, organizer, coach):
    table = trust(organizer, coach)
    install = uninstall()

    wait(clock, timedelta(0))
    wait(clock, timedelta(minutes=1))
    install()
    wait(clock, timedelta(0))

    assert (fresh(table).paused_at, table.phase) == (None, "day")
    assert fresh(table).deadline == table.deadline + timedelta(minutes=1)


def test_another_fault_is_named_once_the_game_is_back(uninstall, clock, organizer, coach, caplog):
    table = trust(organizer, coach)
    install = uninstall()
    wait(clock, timedelta(0))
    install()

    with mock.patch("tournament.lifecycle.scheduler.advance", side_effect=ValueError):
        for _ in range(3):
            wait(clock, timedelta(seconds=1))

    assert fresh(table).pause_reason == BROKEN.reason
    assert caplog.text.count("could not advance") == 1
