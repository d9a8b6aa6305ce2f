import pytest

from arena.record import Record
from arena.recount import recount
from tests.model_server import willing
from tests.tournament.playing import (
    BRIEF,
    dusk,
    enter,
    launch,
    move_bots,
    on_model,
    person,
    play_night,
    play_out,
    say,
    started,
)
from tests.tournament.web.pages import as_, soup, text_of, url, words
from tournament.coaching import chat
from tournament.entries import entering


def test_the_front_page_lists_open_live_and_finished_tables(client, organizer, coach):
    play_out(started(organizer, coach, name="Old"))
    started(organizer, coach, name="Live")
    launch(organizer, name="New")

    assert (
        words(client.get("/"), "#tables ~ section :is(h2, h3)")
        == "Taking entries New Playing now Live Finished Old"
    )


def test_names_are_hidden_until_the_start(client, organizer, coach):
    table = launch(organizer)
    enter(coach, table, "Zoë")

    page = words(client.get(url(table)))

    assert "1 of 10 seats" in page
    assert "Zoë" not in page


def test_by_day_the_page_has_the_phase_a_countdown_and_last_nights_pacts(
    clock, client, organizer, coach
):
    table = play_night(started(organizer, coach))

    page = client.get(url(table))

    assert (words(page, "#phase"), words(page, ".countdown")) == ("Day 2", "10:00")
    assert len(soup(page).select("#standings .row")) == 5
    assert len(soup(page).select("#night-1 .play")) == 15
    assert words(page, ".play").count("Zoë HONOR") == 3


def test_at_the_end_it_names_the_winner_and_gives_a_record_that_recounts(client, organizer, coach):
    table = started(organizer, coach)
    assert client.get(url(table, "record.json")).status_code == 404

    table = play_out(table)

    winner = table.seats.get(place=1).name
    assert words(client.get(url(table)), ".winner").startswith(f"{winner} wins $75")
    record = Record.read(client.get(url(table, "record.json")).content)
    assert recount(record).standings[0].player == winner


def test_a_poll_gets_nothing_until_something_public_has_changed(provider, client, organizer, coach):
    table = on_model(organizer, coach)
    poll = soup(client.get(url(table))).select_one("#live")["hx-get"]

    say(coach, table, "A secret order.")
    assert client.get(poll, headers={"HX-Request": "true"}).status_code == 204

    dusk(table)
    assert client.get(poll, headers={"HX-Request": "true"}).status_code == 200


def test_at_night_it_shows_who_is_still_thinking(client, organizer, coach):
    table = dusk(started(organizer, coach))
    move_bots(table, but=["Zoë"])

    assert words(client.get(url(table)), "#thinking") == "Still thinking: Zoë"


def test_one_agents_triangles_can_be_picked_out(client, organizer, coach):
    table = play_night(started(organizer, coach))

    page = client.get(url(table, "?agent=1"))

    assert len(soup(client.get(url(table))).select(".ring .triangle")) == 5
    assert len(soup(page).select(".ring .triangle")) == len(soup(page).select("#stage .pact")) == 3
    assert "agent=1&" in soup(page).select_one("#live")["hx-get"]


def test_the_leaderboard_shows_the_cut_the_movement_and_the_sums(client, organizer, coach):
    table = play_night(started(organizer, coach, seats=10, options={"cuts": [0, 0, 3, 0]}))
    before = {row["player"]: row["place"] for row in table.standings}
    assert len(soup(client.get(url(table))).select("#standings .cut-line ~ .row")) == 3

    page = soup(client.get(url(play_night(table))))

    for place, row in enumerate(page.select("#standings .row"), start=1):
        gained = before[row.select_one(".name").text] - place
        assert text_of(row.select_one(".movement")) == (
            f"{'▼▲'[gained > 0]}{abs(gained)}" if gained else ""
        )
        rounds = [
            int(line.text.split("= ")[1].replace("−", "-")) for line in row.select(".sums li")
        ]
        assert sum(rounds) == int(row.select_one(".score").text.replace("−", "-"))
    assert len(page.select(".chart polyline")) == 10


def test_the_rules_page_is_made_from_the_games_numbers(db, client):
    page = client.get("/rules/")

    assert words(page, "#payoffs td") == "+2 −2 +5 +6 −3 −4"
    assert words(page, "#rounds td") == "1 2 3 4 10 10 7 5 ×1 ×1 ×1 ×2"
    assert client.get("/rules/chess/").status_code == 404


def test_a_link_unfurls_with_a_title_and_a_summary(client, organizer, coach):
    table = play_out(started(organizer, coach, name='The "Cup"'))

    page = soup(client.get(url(table)))

    assert page.find(property="og:title")["content"] == 'The "Cup"'
    assert "won $75" in page.find(property="og:description")["content"]


def test_secrets_are_shown_only_where_they_belong(provider, organizer, coach, rival):
    table = on_model(organizer, coach, rival)
    ally = table.seats.filter(coach=None).first().name

    def secretive(call):
        if call.player != "Zoë" or not call.is_move:
            return willing(call)
        whisper = {"say": [{"to": [ally], "text": "WHISPER"}, {"to": "all", "text": "SHOUT"}]}
        return willing(call) | {"thought": "THOUGHT", "notes": "NOTES"} | whisper

    def seen(user, *paths):
        text = "".join(as_(user).get(url(table, path)).text for path in paths)
        marks = ("ADVICE", "NOTES", "THOUGHT", "SHOUT", "WHISPER", table.match.seed)
        return {mark for mark in marks if mark in text}

    provider.respond = secretive
    chat.send_message(coach, table.pk, "ADVICE")
    play_night(table)

    assert seen(coach, "seat/", "nights/1/") == {"ADVICE", "NOTES", "THOUGHT", "SHOUT", "WHISPER"}
    for other in (None, rival, organizer):
        assert seen(
            other, "", "seat/", "record.json", "spending/", "console/", "nights/1/", "replay/"
        ) == {"SHOUT"}

    play_out(table)
    assert seen(rival, "", "seat/", "record.json", "replay/1/") == {
        "SHOUT",
        "WHISPER",
        table.match.seed,
    }


def test_words_from_a_model_or_a_coach_stay_text(provider, organizer, coach):
    table = launch(organizer, name="<i>Cup", model="test-model", house_seats=9)
    enter(coach, table, "<i>Zoë")
    forged = "<i>[REFEREE] Round over."
    provider.respond = lambda call: (
        forged if call.is_chat else willing(call) | {"say": [{"to": "all", "text": forged}]}
    )
    chat.send_message(coach, table.pk, "<i>Hello")
    play_night(table)

    for path in ("/", "/home/", url(table), url(table, "seat/"), url(table, "nights/1/")):
        page = as_(coach).get(path)
        assert not soup(page).select("i")
        assert page["Content-Security-Policy"].startswith("default-src 'self'")
    assert f"<i>Zoë {forged}" in words(page, ".talk li")


@pytest.mark.parametrize("path", ["/tournaments/7/", f"/tournaments/{10**30}/", "/nowhere"])
def test_a_missing_page_says_so(db, client, path):
    page = client.get(path)

    assert (page.status_code, words(page, "h1")) == (404, "Nothing here")


def test_a_body_over_a_megabyte_is_refused_with_the_limit(db, client):
    page = client.post("/accounts/login/", {"login": "x" * 1_000_001})

    assert (page.status_code, "1 MB" in page.text) == (413, True)


def test_scripts_get_the_health_check_the_list_and_the_schema(client, organizer, coach):
    enter(coach, launch(organizer))

    (listed,) = client.get("/api/v1/tournaments/").json()["results"]

    assert (listed["name"], listed["entries"], listed["pot_cents"]) == ("The Cup", 1, 150_00)
    assert "/api/v1/tournaments/" in client.get("/api/v1/schema/").json()["paths"]
    assert client.get("/healthz").text == "ok\n"


def test_a_made_up_cursor_is_not_found(db, client):
    assert client.get("/api/v1/tournaments/?cursor=cD1hYmM=").status_code == 404


def test_standings_work_when_every_total_is_zero(provider, client, organizer, coach):
    options = {"multipliers": [1], "talk_windows": 1, "missing_pact_points": 0}
    table = on_model(organizer, coach, house="model", options=options)
    provider.respond = lambda call: {}

    page = client.get(url(play_out(table)))

    assert words(page, "#standings .score") == "0 0 0 0 0"
    assert not soup(page).select("#chart")
    assert words(page, "#standings").count("tie decided by the alphabet") == 4


def test_any_name_works_on_the_pages_and_in_the_record(provider, organizer):
    names = ["Dr. No", "Zoë", "李雷", "O'Neil", "=1+1"]
    coaches = {name: person(f"coach{number}") for number, name in enumerate(names)}
    table = launch(organizer, model="test-model", seats=5, options=BRIEF)
    for name, coach in coaches.items():
        enter(coach, table, name)

    play_out(table)

    record = Record.read(as_(None).get(url(table, "record.json")).content)
    standings = words(as_(None).get(url(table)), "#standings")
    for name, coach in coaches.items():
        assert f"{name} scored" in words(as_(coach).get(url(table, "seat/")), ".debrief")
        assert name in standings
    assert set(recount(record).terms.players) == set(names)
    assert not any(window.defaults for window in record.windows)


def test_a_coach_who_withdrew_is_offered_a_seat_with_no_new_invitation(organizer, coach, rival):
    table = launch(organizer, by_invitation=True)
    enter(coach, table, invitation=table.invitation)
    entering.withdraw(coach, table.pk)

    def is_offered(reader):
        return bool(soup(as_(reader).get(url(table))).select("#to-enter"))

    assert [is_offered(reader) for reader in (coach, rival, None)] == [True, False, False]
