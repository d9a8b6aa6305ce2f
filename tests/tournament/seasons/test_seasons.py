"""Rounds that open by themselves, and the standings that they make."""

from datetime import UTC, datetime, timedelta
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from icalendar import Calendar

from tests.tournament.api.callers import API, caller
from tests.tournament.clubs.making import club_of, enter_crowd, play_heats, season_at
from tests.tournament.playing import enter, fresh, launch, play_out, wait
from tests.tournament.web.pages import as_, button_of, push, words
from tournament.accounts.permissions import set_organizer
from tournament.clubs import management
from tournament.common.errors import Refusal
from tournament.config import tasks
from tournament.seasons import schedule
from tournament.seasons.models import Season
from tournament.seasons.standings import SeasonSoFar
from tournament.tables.models import Phase, Tournament

DAY = timedelta(days=1)


@pytest.fixture
def club(clock, organizer):
    return club_of(organizer)


def tables_of(season):
    return [one.table for one in SeasonSoFar(fresh(season)).rounds]


@pytest.mark.parametrize(
    ("zone", "first", "second"),
    [
        ("Europe/Paris", "2030-03-24 20:00", "2030-03-31 18:00"),
        ("America/New_York", "2030-10-27 20:00", "2030-11-04 01:00"),
        # The clocks skip this time, and then they repeat it.
        ("Europe/Paris", "2030-03-24 02:30", "2030-03-31 01:30"),
        ("Europe/Paris", "2030-10-20 02:30", "2030-10-27 00:30"),
        ("Australia/Lord_Howe", "2030-04-01 20:00", "2030-04-08 09:30"),
    ],
)
def test_rounds_keep_to_the_local_clock(zone, first, second):
    start = datetime.fromisoformat(first).replace(tzinfo=ZoneInfo(zone))
    season = Season(first_start=start.astimezone(UTC), time_zone=zone, every_days=7)

    assert season.start_of(2) == datetime.fromisoformat(second).replace(tzinfo=UTC)
    assert season.start_of(3).astimezone(ZoneInfo(zone)).time() == start.time()


def test_each_round_opens_as_the_one_before_starts_and_the_last_makes_a_champion(
    clock, club, coach, rival
):
    season = season_at(club, rounds=2, terms={"fee_cents": 2_00, "prizes": [70, 30]})
    for days in (1, 7):
        table = next(one for one in tables_of(season) if one and one.phase == Phase.OPEN)
        assert (table.deadline, table.fee_cents) == (timezone.now() + days * DAY, 2_00)
        enter(coach, table, "Zoë", "Saint")
        enter(rival, table, "Otto", "Snake")
        wait(clock, days * DAY)
        assert SeasonSoFar(season).champions == []
        play_out(table)

    assert [one.name for one in tables_of(season)] == ["The Cup", "Winter, round 2"]
    shown = as_(None).get(f"{API}/seasons/{season.pk}/").json()
    scale = dict(enumerate(schedule.USUAL_POINTS, start=1))
    points = {
        user.username: sum(scale[seat.place] for seat in user.seats.all())
        for user in (coach, rival)
    }
    assert {row["coach"]: row["points"] for row in shown["standings"]} == points
    assert shown["champions"] == [max(points, key=points.get)]
    assert f"{shown['champions'][0]} is the champion" in words(
        as_(None).get(season.get_absolute_url())
    )


def test_only_the_best_results_count_and_more_wins_break_a_tie(clock, club, coach, rival):
    season = season_at(club, best=2, points=[4, 3, 2])
    for number, places in enumerate([(1, 2), (3, 2), (5, 2)]):
        table = tables_of(season)[number]
        seats = enter(coach, table, "Zoë"), enter(rival, table, "Otto")
        wait(clock, table.deadline - timezone.now())
        play_out(table)
        for seat, place in zip(seats, places, strict=True):
            table.seats.filter(pk=seat.pk).update(place=place)

    assert SeasonSoFar(season).standings == [(1, "coach", 6, 3, 1), (2, "rival", 6, 3, 0)]


def test_a_season_of_cups_counts_each_cups_places(clock, club):
    season = season_at(club, rounds=2, terms={"entries": 20})
    enter_crowd(season.pattern, 10)
    wait(clock, DAY)
    cup = play_heats(season.pattern)

    best = SeasonSoFar(season).standings[0]
    assert (best.coach, best.points, best.played) == (cup.seats.get(place=1).coach.username, 10, 1)
    assert (tables_of(season)[1].heat_seats, tables_of(season)[1].seat_count) == (5, 20)


def test_a_round_opens_once_and_after_downtime_still_takes_entries(clock, club):
    season = season_at(club)
    wait(clock, 9 * DAY)
    second = season.fixtures.get(number=2)
    tasks.open_fixture.run(second.pk)

    assert Tournament.objects.count() == 2
    assert second.tournament.deadline == timezone.now() + schedule.SHORTEST_NOTICE


def test_a_round_that_keeps_failing_to_open_tells_its_organizer_once_and_opens_when_it_can(
    clock, club, organizer, mailoutbox
):
    season = season_at(club)
    with patch("tournament.seasons.schedule.open_budget", side_effect=ValueError):
        wait(clock, DAY)
        assert mailoutbox == []
        for _ in range(5):
            wait(clock, schedule.AFTER_A_FAILURE)

    (letter,) = mailoutbox
    assert (letter.to, letter.subject) == ([organizer.email], "No table has opened after The Cup")
    assert "The next round of Winter can't be opened" in letter.body
    wait(clock, schedule.AFTER_A_FAILURE)
    assert tables_of(season)[1].deadline == season.start_of(2)


@pytest.mark.parametrize("by_the_operator", [False, True])
def test_a_season_that_is_stopped_opens_no_more(
    clock, club, organizer, by_the_operator, mailoutbox
):
    season = season_at(club)
    if by_the_operator:
        set_organizer(organizer, allowed=False)
    else:
        schedule.stop_season(organizer, season.pk)
    wait(clock, DAY)
    assert tables_of(season) == [season.pattern]
    assert sum("can no longer launch" in letter.body for letter in mailoutbox) == by_the_operator


def test_one_feed_has_every_round_under_ids_that_never_change(clock, club):
    season = season_at(club)

    def starts():
        feed = as_(None).get(f"{season.get_absolute_url()}calendar.ics").content
        events = Calendar.from_ical(feed).events
        return {one["UID"]: one.start for one in events if "Round" in one["SUMMARY"]}

    before = starts()
    wait(clock, DAY)
    assert list(before.values()) == [season.first_start + week * 7 * DAY for week in range(3)]
    assert starts() == before


def test_it_is_begun_on_a_page_with_what_people_type(club, organizer):
    launch(organizer, club=club.pk, starts_at=timezone.now() + DAY)
    client, here = as_(organizer), f"{club.get_absolute_url()}season/"
    typed = {"name": " Winter ", "time_zone": "europe/paris", "points": "5 3 1", "rounds": " 4"}
    page = push(client, button_of(client.get(here), "Begin"), here, **typed)

    season = Season.objects.get()
    assert (season.time_zone, season.points, season.rounds) == ("Europe/Paris", [5, 3, 1], 4)
    assert words(page, "h1") == "Winter"


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"time_zone": "Mars/Olympus"}, "time zone"),
        ({"rounds": 61}, "2 to 60"),
        ({"best": 4}, "From 1 to 3"),
        ({"points": [1, 2]}, "most first"),
        ({"points": []}, "most first"),
        ({"every_days": 0}, "1 to 60 days"),
        ({"terms": {"starts_at": None}}, "set start"),
    ],
)
def test_a_season_that_cannot_work_is_refused(club, plan, cause):
    with pytest.raises(Refusal, match=cause):
        season_at(club, **plan)


def test_a_table_is_the_first_round_of_one_season_only(club, organizer):
    plan = {"tournament": season_at(club).pattern_id, "name": "B", "time_zone": "UTC", "rounds": 2}
    assert "no other season" in str(caller(organizer).post(f"{API}/seasons/", plan).data)


def test_a_launcher_who_is_put_out_of_the_club_runs_nothing_more(clock, organizer, rival):
    set_organizer(rival, allowed=True)
    club = club_of(organizer, organizers=[rival])
    first = launch(rival, club=club.pk, starts_at=timezone.now() + DAY)
    plan = {"name": "Winter", "time_zone": "UTC", "rounds": 3}
    season = schedule.begin_season(organizer, tournament=first.pk, **plan)

    management.ban(organizer, club.pk, username="rival")
    wait(clock, DAY)

    assert as_(rival).get(f"{first.get_absolute_url()}console/").status_code == 404
    assert tables_of(season) == [first]
