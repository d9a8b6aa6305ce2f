"""The leaderboard and the profiles, on the pages and in the API."""

import re
from urllib.parse import urljoin

import pytest
from allauth.account.models import EmailAddress

from tests.tournament.api.callers import API, Caller, caller, error_of
from tests.tournament.playing import (
    BRIEF,
    enter,
    finished,
    launch,
    person,
    play_out,
    seat_of,
    started,
)
from tests.tournament.web.pages import as_, soup, url, words
from tournament.coaching import character, red_lines
from tournament.money.models import Payment
from tournament.organizing import bookkeeping, moderation
from tournament.ratings import leaderboards
from tournament.ratings.models import Ladder, Rating
from tournament.tables.models import Seat, Tournament
from tournament.watching.charts import trend_of

PROFILE = "/coaches/@coach/"


@pytest.fixture
def table(organizer, coach, rival):
    return finished(organizer, coach, rival)


@pytest.fixture
def ladder(coach, monkeypatch):
    """Five rows, two to a page. The coach is level with the bot above."""
    monkeypatch.setattr(leaderboards, "ROWS_A_PAGE", 2)
    ratings = Ladder.objects.create(name="pact").ratings
    for name, points in (("Saint", 1_200), ("Snake", 1_100)):
        ratings.create(kind="bot", name=name, mu=0, sigma=1, points=points, tournaments=5)
    ratings.create(kind="coach", coach=coach, mu=0, sigma=1, points=1_100)
    for name, points in (("<b>/x", 900), ("small", -5)):
        ratings.create(kind="model", name=name, mu=0, sigma=1, points=points)


def links(response, selector="main"):
    return [link["href"] for link in soup(response).select(f"{selector} a")]


def test_a_coach_is_shown_their_change_and_led_to_their_profile(table, coach):
    change = seat_of(coach, table).rating_change

    for path in ("", "seat/"):
        page = as_(coach).get(url(table, path))
        assert f"from 1,000 to {change.after:,}" in words(page, "#rating-change")
        assert PROFILE in links(page, "#rating-change")
    page = as_(None).get(url(table))
    assert not words(page, "#rating-change")
    assert PROFILE in links(page, "#standings")


def test_a_profile_has_the_rating_the_style_beside_the_fields_and_the_history(table, coach):
    seat, page = seat_of(coach, table), as_(None).get(PROFILE)
    betrayals, choices = map(
        sum, zip(*(s.conduct["betrayals"] for s in table.seats.all()), strict=True)
    )

    assert f"{seat.rating_change.after:,} provisional Number {seat.place}" in words(page, ".career")
    assert f"Betrayals of its choices 0% 0 of 3 {betrayals / choices:.0%}" in words(page, ".style")
    assert "The Cup as Zoë" in words(page, "#history")
    assert links(page, "#history") == [url(table), url(table, "replay/")]
    (career,) = Caller().get(API + PROFILE).json()["games"]
    assert (career["rank"], career["rating"]) == (seat.place, seat.rating_change.after)
    assert career["habits"][0]["field"] == {"times": betrayals, "chances": choices}


def test_every_name_on_the_leaderboard_leads_to_its_profile(table):
    rows = soup(as_(None).get("/leaderboard/")).select(".ladder a")

    assert len(rows) == 5
    for row in rows:
        assert words(as_(None).get(row["href"]), "h1") == row.text
    assert as_(None).get(f"/house/{Rating.objects.filter(kind='coach')[0].pk}/").status_code == 404


def test_the_leaderboard_is_paged_and_leads_a_coach_to_their_own_row(ladder, coach):
    client = as_(coach)
    first = client.get("/leaderboard/")
    second = client.get(urljoin("/leaderboard/", links(first, "#own-rank")[0]))

    assert words(first, "tbody") == "1 Saint house bot 1,200 5 0 2 Snake house bot 1,100 5 0"
    assert "number 2 of 5" in words(first, "#own-rank")
    assert words(second, "#you") == "2 coach you provisional 1,100 0 0"
    assert "4 <b>/x house model" in words(second, "tbody")


def test_the_house_can_be_listed_alone_through_all_its_pages(ladder, coach):
    first = as_(coach).get("/leaderboard/pact/?among=+House&page=x")
    second = as_(coach).get(urljoin("/leaderboard/pact/", links(first)[-1]))

    assert words(second, "tbody .name") == "<b>/x small"
    assert not words(second, "#own-rank")


def test_the_api_pages_the_same_leaderboard(ladder):
    address, rows = f"{API}/leaderboard/pact/", []
    while address:
        page = Caller().get(address).json()
        address, rows = page["next"], rows + page["results"]

    assert [row["rank"] for row in rows] == [1, 2, 2, 4, 5]
    assert [row["house_id"] is None for row in rows] == [row["kind"] == "coach" for row in rows]
    error_of(Caller().get(f"{API}/leaderboard/pact/?page=4"), 404, "not_found")
    error_of(Caller().get(f"{API}/leaderboard/chess/"), 404, "not_found")
    error_of(Caller().get(f"{API}/leaderboard/pact/?among=cats"), 400, "invalid")


def test_before_any_table_has_finished_the_pages_say_so(coach):
    assert "Nobody is rated here yet" in words(as_(coach).get("/leaderboard/"))
    assert "No tournament finished yet" in words(as_(coach).get(PROFILE))


def test_an_account_has_no_public_profile_until_a_table_shows_its_name(organizer, coach):
    enter(coach, launch(organizer))
    assert as_(None).get(PROFILE).status_code == 404

    started(organizer, coach)
    assert as_(None).get(PROFILE).status_code == 200
    assert as_(None).get("/coaches/@COACH/").status_code == 200
    assert as_(None).get("/coaches/@co%00ach/").status_code == 404


@pytest.mark.parametrize("username", ["..", ".", "a+b@c.d", "李雷", "Zoë", "history", "7"])
def test_any_username_has_an_address(db, username):
    user = person(username)
    address = urljoin("http://testserver/", user.get_absolute_url())

    assert words(as_(user).get(address), "h1") == username
    assert caller(user).get(API + user.get_absolute_url()).json()["name"] == username


def test_a_table_by_invitation_is_rated_but_named_only_to_its_coach(table, coach):
    Tournament.objects.update(invitation="a secret")
    Seat.objects.update(shares_coaching=True)
    house = Rating.objects.filter(coach=None).first().get_absolute_url()

    for address in (PROFILE, house):
        page = as_(None).get(address)
        assert "A table by invitation" in words(page, "#history")
        assert not links(page, "#history") + soup(page).select("#manner")
        (row,) = Caller().get(f"{API}{address}history/").json()["results"]
        unsaid = {name for name, value in row.items() if value is None}
        assert unsaid == {"tournament", "tournament_name", "agent", "prize_cents", "conduct"}
    assert "The Cup as Zoë" in words(as_(coach).get(PROFILE), "#history")


def test_nothing_public_leads_from_a_hidden_name_to_its_coach_or_back(table, organizer, coach):
    moderation.hide_name(organizer, table.pk, seat_of(coach, table).pk, hidden=True)

    assert PROFILE not in links(as_(None).get(url(table)))
    assert PROFILE not in links(board := as_(None).get("/leaderboard/"))
    assert "a coach" in words(board, "tbody")
    assert "coach" not in [
        r["name"] for r in Caller().get(f"{API}/leaderboard/pact/").json()["results"]
    ]
    assert as_(None).get(PROFILE).status_code == 404

    started(organizer, coach)
    assert not soup(as_(None).get(PROFILE)).select("#history, .trend")
    assert Caller().get(f"{API}{PROFILE}history/").json()["results"] == []
    assert "hidden from others" in words(as_(coach).get(PROFILE), "#history")


def test_real_money_is_counted_apart_and_only_for_its_winner(organizer, coach):
    rivals = [person(f"rival{n}") for n in range(4)]
    for user in (coach, *rivals):
        EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
    cash = {"payment_method": "cash", "how_to_pay": "At the door.", "open_to_all": True}
    for terms in ({"fee_cents": 1_00}, {"fee_cents": 7_00, **cash}):
        table = launch(organizer, seats=5, options=BRIEF, **terms)
        enter(coach, table, temperament="Snake")
        for user in rivals:
            enter(user, table, user.username)
        for payment in Payment.objects.filter(seat__tournament=table):
            bookkeeping.record_payment(organizer, table.pk, payment.pk, reference=str(payment.pk))
        play_out(table)

    assert "$5 in play money and $35 in real money" in words(as_(coach).get(PROFILE), "#winnings")
    assert set(re.findall(r"\$\d+", words(as_(rivals[0]).get(PROFILE)))) == {"$5"}
    for client, real in ((caller(coach), 35_00), (Caller(), None)):
        profile = client.get(API + PROFILE).json()
        history = client.get(f"{API}{PROFILE}history/").json()["results"]
        assert (profile["play_cents"], profile["real_cents"]) == (5_00, real)
        assert [row["prize_cents"] for row in history] == [real, 5_00]


def test_how_a_coach_coaches_is_shown_only_while_they_publish_it(organizer, coach):
    table = started(organizer, coach, options=BRIEF)
    red_lines.draw(coach, table.pk, kind="honor")
    label = play_out(table).game.red_lines.kinds["honor"].label
    assert "Saint (1)" in words(as_(coach).get(PROFILE), "#manner")

    for shares in (True, False):
        character.set_sharing(coach, table.pk, shares_thoughts=False, shares_coaching=shares)
        manner = words(as_(None).get(PROFILE), "#manner")
        assert (f"{label} (1)" in manner, "Saint" in manner) == (shares, False)


@pytest.mark.parametrize("values", [[1_000, 1_000], [0, 0], [-30, 2_400, 7]])
def test_a_flat_or_wild_trend_stays_inside_its_chart(values):
    trend = trend_of(values)

    assert [44 <= x <= 332 and 12 <= y <= 122 for x, y in trend.points] == [True] * len(values)
    assert 2 <= len(trend.levels) <= 5
