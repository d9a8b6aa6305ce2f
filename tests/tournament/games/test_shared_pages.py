"""What Pact never asks of the site: shared wins, exits in the night, early ends, hidden roles."""

from datetime import timedelta

import pytest

from arena.games import GAMES
from tests.model_server import failure, willing
from tests.tournament.api.callers import at, caller
from tests.tournament.playing import (
    dusk,
    enter,
    fresh,
    launch,
    open_jobs,
    person,
    play_open_window,
    play_out,
    say,
    wait,
    work,
)
from tests.tournament.web.pages import as_, soup, url, words
from tournament.config import tasks
from tournament.config.demo import prepare_demo
from tournament.money.audit import audit
from tournament.organizing import controls
from tournament.ratings.models import Rating
from tournament.tables.models import Phase, Tournament
from tournament.watching.charts import chart_of

NAMES = ("Zoë", "Otto", "Pia", "Quin")
TWO_ROUNDS = {"rounds": 2, "discussion_windows": 1}


def seated(organizer, *temperaments, options=TWO_ROUNDS, **plan):
    """A table of Trust with a coach for each seat, named as their agent is in small letters."""
    table = launch(organizer, game="trust", seats=4, options=options, **plan)
    coaches = [person(name.lower()) for name in NAMES]
    for coach, name, temperament in zip(coaches, NAMES, temperaments or ("",) * 4, strict=True):
        enter(coach, table, name, temperament)
    return fresh(table), coaches


def play_windows(count):
    for _ in range(count):
        for job in list(open_jobs()):
            tasks.play_window.run(job.pk)


def doing(provider, **actions):
    """Each agent that is named does its action in every window, and the others nothing."""

    def respond(call):
        if not call.is_move:
            return willing(call)
        action = actions.get(call.player)
        return {"actions": [action] if action else []}

    provider.respond = respond


def test_three_winners_split_the_pot_and_one_of_them_gets_the_spare_cent(
    provider, organizer, mailoutbox
):
    table, coaches = seated(organizer, fee_cents=2_50, model="test-model")
    doing(provider, Quin={"do": "leave"})

    table = play_out(table)

    assert sorted(table.seats.values_list("place", "prize_cents")) == [
        *((1, 3_33), (1, 3_33), (1, 3_34)),
        (4, 0),
    ]
    assert audit().faults == []
    page = as_(None).get(url(table))
    assert words(page, ".winner") == "3 agents share first place, and split the $10 pot."
    assert "The spare cents went by lot." in words(page, ".status")
    assert "shared $10 at Trust" in soup(page).find(property="og:description")["content"]
    (letter,) = (letter for letter in mailoutbox if letter.to == [coaches[0].email])
    assert "Zoë shares place 1 with 2 others, of 4 agents. $3.3" in letter.body
    *winners, leaver = (Rating.objects.get(coach=coach) for coach in coaches)
    assert {(rating.points, rating.wins) for rating in winners} == {(winners[0].points, 1)}
    assert winners[0].points > leaver.points


def test_a_classic_match_that_is_decided_in_the_night_ends_without_waiting_for_dawn(
    clock, provider, organizer, mailoutbox
):
    table, (zoe, *_) = seated(organizer, model="test-model", pace="classic", options={})
    doing(provider, Pia={"do": "leave"}, Quin={"do": "leave"})

    wait(clock, timedelta(hours=12))

    table = fresh(table)
    assert (table.phase, table.windows.count(), table.deadline) == (Phase.FINISHED, 1, None)
    assert sum(letter.subject.startswith("Dawn 1") for letter in mailoutbox) == 4
    page = as_(zoe).get(url(table, "seat/"))
    assert words(page, "#stage h2").startswith("Dawn 1")
    assert words(page, "#debrief-1 .findings")


def test_an_agent_killed_in_the_night_waits_for_its_debrief_and_is_told_nothing_more(
    provider, organizer
):
    table, (zoe, *_) = seated(organizer, model="test-model", options=TWO_ROUNDS | {"rounds": 3})
    doing(provider, Otto={"do": "kill", "player": "Zoë", "amount": 1000})
    dusk(table)
    play_windows(2)

    page = as_(zoe).get(url(table, "seat/"))
    assert "The debrief comes at dawn." in words(page, "#eliminated")
    assert words(page, "#standings .own .tag") == "Dead"
    assert caller(zoe).get(at(table)).json()["standings"][-1]["remark"] == "Dead"
    cursor = caller(zoe).get(at(table, "seat/events/")).json()["cursor"]

    whisper = {"say": [{"to": ["Pia"], "text": "Good riddance."}], "actions": []}
    provider.respond = lambda call: whisper if call.player == "Otto" else {}
    work()

    later = caller(zoe).get(at(table, f"seat/events/?cursor={cursor}")).json()["results"]
    assert {event["public"] for event in later} == {True}
    page = as_(zoe).get(url(table, "seat/"))
    assert soup(page).select_one("#eliminated a")["href"] == "#debrief-1"
    assert "riddance" not in page.text + as_(zoe).get(url(table, "nights/1/")).text


def test_an_agents_secrets_reach_its_own_corner_api_and_chat_and_nobody_elses(provider, organizer):
    options = TWO_ROUNDS | {"rounds_per_night": 1}
    table, (zoe, otto, *_) = seated(organizer, model="test-model", options=options)
    doing(provider, Zoë={"do": "spy", "player": "Pia", "amount": 1000})
    dusk(table)
    work()

    secrets = caller(zoe).get(at(table, "seat/")).json()["secrets"]
    say(zoe, table, "What did you find?")

    (report,) = (secret for secret in secrets if "Pia" in secret)
    assert report in words(as_(zoe).get(url(table, "seat/")), "#secrets")
    (chat,) = (call for call in provider.prompts if call.is_chat)
    assert report in chat.text.partition("# What you know")[2]
    assert report not in words(as_(otto).get(url(table, "seat/")))
    assert report not in words(as_(None).get(url(table)))


def test_in_a_night_of_several_rounds_movement_and_sums_are_counted_from_the_last_dawn(
    provider, organizer
):
    options = {"rounds": 4, "discussion_windows": 1}
    table, (zoe, *_) = seated(organizer, model="test-model", options=options)
    doing(provider)
    dusk(table)
    work()
    at_dawn = {row["player"]: row for row in caller(zoe).get(at(table)).json()["standings"]}
    doing(provider, Pia={"do": "protect", "player": "Pia", "amount": 700})
    dusk(table)
    play_windows(2)

    rows = caller(zoe).get(at(table)).json()["standings"]

    assert fresh(table).phase == Phase.NIGHT
    assert [(row["place"], row["movement"]) for row in rows] == [(1, 0), (1, 0), (1, 0), (4, -3)]
    assert rows[-1]["sums"] == [*at_dawn["Pia"]["sums"], "Tonight so far: -202"]


def test_a_chart_of_large_scores_starts_where_they_did_and_has_round_levels_and_room_for_them():
    chart = chart_of({"Ada": [1_000, *range(1_500, 21_500, 500)], "Bo": [1_000, 300]})

    assert [level for level, _ in chart.levels] == list(range(0, 25_001, 5_000))
    assert [night for night, _ in chart.nights] == list(range(5, 41, 5))
    assert chart.lines[0].points[0] == chart.lines[1].points[0]
    assert chart.lines[0].points[0].y < dict(chart.levels)[0]
    assert chart.left > chart_of({"Ada": [0, 20]}).left


@pytest.mark.parametrize("hidden", [True, False])
def test_with_hidden_roles_nobody_is_told_who_has_moved_erred_or_cost_most(
    hidden, provider, organizer, monkeypatch
):
    monkeypatch.setattr(type(GAMES["trust"]), "has_hidden_roles", hidden)
    table, _ = seated(organizer, model="test-model", options=TWO_ROUNDS | {"rounds_per_night": 1})
    provider.respond = lambda call: (
        willing(call) if call.is_probe else "Hm." if call.player == "Otto" else {}
    )
    dusk(table)
    work()
    dusk(table)

    def public():
        page, detail = as_(None).get(url(table)), caller(organizer).get(at(table)).json()
        return page.context["stamp"], len(soup(page).select(".thinking, #thinking")), detail

    def per_seat():
        script, browser = caller(organizer), as_(organizer)
        return (
            any(seat["defaults"] for seat in script.get(at(table, "console/")).json()["seats"]),
            bool(script.get(at(table, "console/spending/")).json()["seats"]),
            "default" in words(browser.get(url(table, "console/")), "#seats"),
            "Otto" in words(browser.get(url(table, "spending/"))),
        )

    before = public()
    answers = provider.respond
    provider.respond = lambda call: failure(401) if call.player == "Otto" else answers(call)
    play_open_window(table)
    provider.respond = answers
    controls.resume(organizer, table.pk)

    assert (public() == before) is hidden
    assert set(per_seat()) == {not hidden}
    play_out(table)
    assert set(per_seat()) == {True}


def launch_trust(organizer, **typed):
    form = {"name": "The Cup", "game": "Trust ", "seats": "4", "fee_cents": "1", "pace": "quick"}
    return as_(organizer).post("/tournaments/new/", form | {"rehearsals": "0"} | typed)


def test_the_launch_form_takes_a_games_options_and_an_empty_one_is_the_usual(organizer):
    launch_trust(organizer, rule_rounds=" 12 ", rule_truce="on", rule_discussion_windows="")

    options = Tournament.objects.get().game_options
    assert (options.rounds, options.truce, options.discussion_windows) == (12, True, 3)


@pytest.mark.parametrize(
    ("typed", "where", "cause"),
    [
        ({"rule_rounds": "many"}, "#id_rule_rounds_error", "integer"),
        ({"rule_rounds": "41"}, "#id_rule_rounds_error", "40"),
        ({"rule_rounds": "0"}, ".notice.error", "limit on its rounds"),
        ({"seats": "11"}, "#id_seats_error", "Trust takes 4 to 10 players"),
        ({"game": "pact", "seats": "5", "rule_cuts": "1, 0"}, ".notice.error", "4 rounds, not 2"),
    ],
)
def test_the_launch_form_says_what_is_wrong_with_an_option(organizer, typed, where, cause):
    assert cause in words(launch_trust(organizer, **typed), where)
    assert not Tournament.objects.exists()


def test_the_demo_keeps_a_table_for_each_game(db):
    tables = [prepare_demo(game).table for game in GAMES.values()]

    assert [(table.game, table.coach_seats) for table in tables] == [(g, 1) for g in GAMES.values()]
    assert [prepare_demo(game).table for game in GAMES.values()] == tables


def test_the_replay_gives_one_line_to_all_who_were_idle(organizer):
    table, _ = seated(organizer, "Hitman", "Idle", "Idle", "Turtle")
    play_out(table)

    page = as_(None).get(url(table, "replay/1/"))

    assert len(soup(page).select(".turn")) == 2
    assert words(page, "#idle") == "Said nothing, and did nothing new: Otto, Pia."


def test_a_replays_timeline_marks_the_windows_that_changed_the_table(organizer):
    table, _ = seated(organizer, "Hitman", "Idle", "Idle", "Turtle")
    play_out(table)

    page = soup(as_(None).get(url(table, "replay/1/")))

    assert [step.text for step in page.select(".eventful")] == ["2", "4"]
