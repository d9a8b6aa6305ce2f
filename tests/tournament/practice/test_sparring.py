"""Sparring on the site: the task and its process, the limits, and the pages."""

from datetime import timedelta

import pytest
from django.utils import timezone

from agents.bots import BOTS
from arena import codec
from arena.games import GAMES
from arena.red_lines import TypedLine
from nightpact.lab.sparring import Bout
from tests.tournament.api.callers import API, at, caller, error_of
from tests.tournament.playing import dusk, enter, fresh, launch, play_night, started, work
from tests.tournament.saved_agents.making import marlowe, playbooks
from tests.tournament.web.pages import as_, button_of, push, soup, words
from tournament.common.errors import Refusal
from tournament.config import tasks
from tournament.practice import sparring
from tournament.practice.models import Sparring
from tournament.practice.reports import Report
from tournament.saved_agents import editing

pytestmark = pytest.mark.django_db(transaction=True)


def played_here(job):
    """As its task would, without the second that a process takes to start."""
    bout = codec.load(Bout, job.bout)
    outcomes = [bout.outcomes(number) for number in range(3)]
    Sparring.objects.filter(pk=job.pk).update(outcomes=outcomes, played=3, done_at=timezone.now())
    return fresh(job)


def test_two_versions_are_compared_and_a_bad_match_opens_as_it_was_counted(coach):
    agent, client = marlowe(coach), as_(coach)
    editing.change_agent(coach, agent.pk, playbooks=playbooks(red_lines=[TypedLine("honor")]))
    form = f"{agent.get_absolute_url()}games/pact/spar/"

    waiting = push(client, button_of(client.get(form), "Spar"), form, against="1")
    assert soup(waiting).select_one("#live[hx-get] progress")["max"] == "12"
    work()
    page = client.get(waiting.wsgi_request.path)

    assert not soup(page).select("#live[hx-get]")
    assert "wins in a hundred" in words(page, "#verdict")
    assert "From 12 matches" in words(page, "#method")
    bad = soup(page).select_one("#side-2 li:has(a)")
    match = client.get(bad.a["href"])
    assert words(match, "h1") == " ".join(bad.text.split())
    assert "Always honor" in words(match, "#night-1")
    assert "The bots have changed" not in words(match)


@pytest.mark.parametrize("game", GAMES)
def test_every_game_spars_from_todays_position_with_only_what_the_coach_knows(
    organizer, coach, game
):
    table = launch(organizer, game=game, house_seats=GAMES[game].usual_seats - 1)
    enter(coach, table, temperament=BOTS[game][0].name)
    table = play_night(table)
    api = caller(coach)

    job = Sparring.objects.get(
        pk=api.post(at(table, "seat/sparrings/"), {"from_today": True}).json()["id"]
    )

    heard = [*job.bout["memory"]["past"], *(e for es in job.bout["memory"]["tonight"] for e in es)]
    assert all(event["audience"] == "everyone" or "Zoë" in event["audience"] for event in heard)
    assert table.match.seed not in str(job.bout)
    address = f"{API}/me/sparrings/{played_here(job).pk}/"
    [side] = api.get(address).json()["sides"]
    assert side["winning"]["low"] <= side["winning"]["value"] <= side["winning"]["high"]
    assert (side["surviving"] is not None) == (game == "pact")
    match = api.get(f"{address}1/").json()
    assert (match["is_as_counted"], match["nights"][0]["number"]) == (True, 2)
    assert api.get(f"{address}4/").status_code == api.get(f"{address}1/?side=2").status_code == 404


def test_before_the_start_the_rivals_are_stand_ins_and_at_night_there_is_no_position(
    organizer, coach, rival
):
    table = launch(organizer, seats=5, house_seats=2)
    enter(coach, table)
    enter(rival, table, "Otto")
    job = played_here(sparring.spar_seat(coach, table.pk))
    assert job.bout["players"] == ["Zoë", "Ada", "Bo", "Cy", "Di"]

    night = dusk(started(organizer, coach))
    reply = caller(coach).post(at(night, "seat/sparrings/"), {"from_today": True})
    assert "by day" in error_of(reply, 409, "refused")["message"]


def test_an_account_has_one_at_a_time_and_so_many_a_day(coach, clock, monkeypatch):
    monkeypatch.setattr(sparring, "SPARRINGS_A_DAY", 2)
    monkeypatch.setattr(sparring, "MOST_KEPT", 2)
    agent = marlowe(coach)

    def spar():
        return sparring.spar_agent(coach, agent.pk, game="pact")

    first = spar()
    with pytest.raises(Refusal, match="still playing"):
        spar()
    played_here(first)
    played_here(spar())
    with pytest.raises(Refusal, match="2 sparrings in 24 hours"):
        spar()
    clock.shift(timedelta(days=1))

    spar()
    assert (coach.sparrings.count(), coach.sparrings.filter(pk=first.pk).exists()) == (2, False)


def test_sparrings_take_turns_and_one_that_fails_costs_nothing(coach, rival, caplog):
    first, second = (
        sparring.spar_agent(one, marlowe(one).pk, game="pact") for one in (coach, rival)
    )
    Sparring.objects.filter(pk=first.pk).update(bout=first.bout | {"rules": 99})

    tasks.spar.run(second.pk)
    assert "behind 1 other" in words(as_(rival).get(second.get_absolute_url()), "#progress")
    tasks.spar.run(first.pk)

    assert (fresh(second).done_at, fresh(second).played) == (None, 0)
    assert fresh(first).done_at
    assert not Report(fresh(first)).sides
    assert f"{first} failed" in caplog.text
    assert sparring.sparrings_left(coach) == sparring.SPARRINGS_A_DAY
