from datetime import UTC, datetime

import pytest
from icalendar import Calendar

from arena.record import Record
from arena.recount import recount
from tests.model_server import willing
from tests.tournament.launching.test_launch_page import filled_in
from tests.tournament.playing import (
    SHORT,
    enter,
    fresh,
    launch,
    on_model,
    play_night,
    play_out,
    say,
    started,
)
from tests.tournament.web.pages import as_, soup, url, words
from tournament.coaching.character import set_sharing
from tournament.tables.models import Tournament


def public_pages(table):
    paths = ("", "?agent=1", "nights/1/", "replay/1/", "replay/3/?as=1", "replay/6/", "coaching/1/")
    pages = [as_(None).get(url(table, path)) for path in paths]
    assert {page.status_code for page in pages[:-1]} == {200}
    return "".join(page.text for page in pages)


def test_a_hidden_name_and_message_leave_every_public_page_and_the_record_still_recounts(
    provider, organizer, coach
):
    table = launch(organizer, model="test-model", seats=5, house_seats=4, options=SHORT)
    seat = enter(coach, table, "Rudename", shares_thoughts=True)
    set_sharing(coach, table.pk, shares_thoughts=True, shares_coaching=True)
    say(coach, table, "You are RUDENAME!")
    abuse = {
        "say": [{"to": "all", "text": "Abuse."}],
        "line": "Rudenames_gang says: Abuse. Again!",
        "thought": "I, Rudename.",
    }
    provider.respond = lambda call: willing(call) | abuse
    play_out(table)
    assert "Rudename" in public_pages(table)
    console = as_(organizer)
    line = next(
        li
        for li in soup(console.get(url(table, "console/"))).select("#messages li")
        if li.q.text == "Abuse."
    )

    digest = line.select_one("[name=digest]")["value"]
    console.post(url(table, "console/messages/hide/"), {"digest": digest, "on": 1})
    console.post(url(table, f"console/seats/{seat.pk}/hide/"), {"on": 1})

    shown = public_pages(table)
    assert "rudename" not in shown.lower()
    assert "Abuse." not in shown
    assert "a coach" in words(as_(None).get(url(table)), "#standings")
    assert "Hid the name of the agent in seat 1." in shown
    assert recount(Record.read(as_(None).get(url(table, "record.json")).content))

    console.post(url(table, f"console/seats/{seat.pk}/hide/"))
    assert "Rudename" in public_pages(table)


def test_an_organizer_who_coaches_sees_no_rivals_secret_or_spending(provider, organizer, coach):
    table = on_model(organizer, coach, organizer)
    bot = table.seats.filter(coach=None).first()
    secret = {"say": [{"to": [bot.name], "text": "SECRET"}], "thought": "SECRET", "notes": "SECRET"}
    provider.respond = lambda call: (
        willing(call) | secret if call.is_move and call.player == "Zoë" else willing(call)
    )
    say(coach, table, "SECRET orders.")
    play_night(table)
    organizer.is_staff = organizer.is_superuser = True
    organizer.save()

    paths = ("", "console/", "spending/", "seat/", "nights/1/", "replay/", "record.json")
    seen = "".join(as_(organizer).get(url(table, path)).text for path in paths)

    assert "SECRET" not in seen
    assert table.match.seed not in seen
    assert "Zoë" not in as_(organizer).get(url(table, "spending/")).text
    assert as_(organizer).get("/admin/").status_code == 404


def test_the_console_shows_seats_and_payments_but_no_names_before_the_start(organizer, coach):
    table = launch(organizer)
    seat = enter(coach, table, "Zoë")

    page = as_(organizer).post(url(table, f"console/seats/{seat.pk}/remove/"), follow=True)

    assert words(page, "#payments td") == "Refund coach $15 Entry fee coach $15"
    assert "Zoë" not in page.text
    assert "Removed an entrant" in words(as_(None).get(url(table)), "#log")
    assert as_(coach).get(url(table, "console/")).status_code == 404
    for path in ("seat/", "enter/"):
        assert "organizer removed you" in words(as_(coach).get(url(table, path), follow=True))


def test_an_invitation_is_given_to_the_organizer_alone_and_the_table_is_unlisted(organizer, coach):
    table = launch(organizer, by_invitation=True)
    link = soup(as_(organizer).get(url(table, "console/"))).select_one("#invitation")["value"]

    for path in ("/", "/api/v1/tournaments/"):
        assert "The Cup" not in as_(coach).get(path).text
    for path in ("", "enter/"):
        assert table.invitation not in as_(coach).get(url(table, path)).text
    assert "by invitation" in words(as_(coach).get(url(table, "enter/")), ".notice")
    assert as_(coach).post(link, {"name": "Zoë", "temperament": "Saint"}).url == url(table, "seat/")


@pytest.mark.parametrize(
    ("preset", "terms"),
    [("classic", ("classic", 720, 0)), ("evening", ("quick", 10, 0)), ("instant", ("quick", 3, 9))],
)
def test_a_preset_needs_only_a_name(provider, organizer, preset, terms):
    address = f"/tournaments/new/?preset={preset}"
    data = filled_in(as_(organizer).get(address))

    as_(organizer).post(address, data | {"name": "The Cup"})

    table = Tournament.objects.get()
    assert (table.pace, table.day_length.total_seconds() / 60, table.house_seats) == terms


@pytest.mark.parametrize("seats", [5, 20])
def test_the_instant_preset_leaves_one_seat_at_a_table_of_any_size(organizer, seats):
    typed = {"name": "The Cup", "seats": seats, "fee_cents": "1", "pace": "quick", "rehearsals": 0}

    as_(organizer).post("/tournaments/new/?preset=instant", typed)

    assert Tournament.objects.get().coach_seats == 1


def test_the_calendar_has_every_dusk_and_dawn_to_come(clock, client, organizer, coach):
    table = started(organizer, coach, pace="classic", name="A; B, C")

    events = Calendar.from_ical(client.get(url(table, "calendar.ics")).content).events

    assert [(event["summary"], event.start) for event in events] == [
        ("Dusk 1: coaching closes (A; B, C)", datetime(2030, 3, 1, 20, tzinfo=UTC)),
        ("Dawn 1 (A; B, C)", datetime(2030, 3, 2, 8, tzinfo=UTC)),
        ("Dusk 2: coaching closes (A; B, C)", datetime(2030, 3, 2, 20, tzinfo=UTC)),
        ("Dawn 2 (A; B, C)", datetime(2030, 3, 3, 8, tzinfo=UTC)),
    ]


def test_deadlines_are_in_the_coachs_own_time_across_a_change_of_the_clocks(
    clock, organizer, coach
):
    clock.move_to(datetime(2030, 3, 30, 20, tzinfo=UTC))
    table = launch(organizer, pace="classic", house_seats=9)
    entry = {"name": "Zoë", "temperament": "Saint", "browser_zone": "Europe/Paris"}

    page = as_(coach).post(url(table, "enter/"), entry, follow=True)

    assert words(page, ".status time") == "Sun 31 Mar, 10:00 CEST"
    assert words(page, ".countdown") == "12:00:00"
    refused = as_(coach).post("/home/", {"time_zone": "Mars"})
    assert "Europe/Paris" in words(refused, "#id_time_zone_error")
    assert fresh(coach).time_zone == "Europe/Paris"


def test_an_invitation_leads_to_the_sites_own_address_whatever_host_was_asked(settings, organizer):
    table = launch(organizer, by_invitation=True)

    link = soup(as_(organizer).get(url(table, "console/"))).find(id="invitation")["value"]

    assert link == settings.SITE_URL + url(table, f"enter/?invitation={table.invitation}")


def test_an_invitation_survives_signing_up(organizer, client):
    table = launch(organizer, by_invitation=True)
    link = url(table, f"enter/?invitation={table.invitation}")
    sign_up = soup(client.get(link, follow=True)).header.find("a", string="Sign up")["href"]
    details = {"username": "guest", "email": "g@example.com"}

    page = client.post(sign_up, details | dict.fromkeys(["password1", "password2"], "a long one"))

    assert page.url == link
