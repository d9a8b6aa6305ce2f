"""What a live page is sent when it asks for itself again."""

import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session

from agents.bots import HOUSE_BOTS
from arena.games import GAMES
from tests.tournament.playing import (
    SHORT,
    TASKS,
    dusk,
    enter,
    fresh,
    launch,
    on_model,
    open_jobs,
    person,
    play_night,
    seat_of,
    started,
    work,
)
from tests.tournament.web.pages import as_, soup, url, words
from tournament.coaching import chat, red_lines
from tournament.coaching.character import set_sharing
from tournament.lifecycle import phases
from tournament.organizing import controls, moderation
from tournament.organizing.moderation import public_messages
from tournament.tables.models import Phase
from tournament.watching import tickets
from tournament.watching.glances import Watch, glances_at

POLL = {"HX-Request": "true"}
FOUR_NIGHTS = SHORT | {"multipliers": [1] * 4, "cuts": [0] * 4}


class Tab:
    """Does with each answer what htmx does."""

    def __init__(self, reader, path):
        self.client, self.path = as_(reader), path
        self.live = self.whole()

    def whole(self):
        return soup(self.client.get(self.path)).select_one("#live")

    def ask(self):
        return self.client.get(self.live["hx-get"], headers=POLL)

    def follow(self):
        answer = self.ask()
        if answer.status_code == 200:
            live = soup(answer).select_one("#live")
            for hole in live.select("div[hx-preserve]:empty"):
                hole.replace_with(self.live.find(id=hole["id"]).extract())
            self.live = live
        return answer


def as_read(live):
    """Without what differs at each drawing, what live.js sets, and what only a dawn uses."""
    read = []
    for part in live.children:
        if isinstance(part, str):
            read += part.split()
        elif not {"halo", "before-reveal", "csrfmiddlewaretoken"} & {
            *part.get("class", ()),
            part.get("name"),
        }:
            read += [part.name, part.attrs, *as_read(part), "/"]
    return read


def play_window():
    for job in list(open_jobs()):
        TASKS[type(job)].run(job.pk)


@pytest.fixture
def glance_again(settings, monkeypatch):
    """Tickets as in production, but a process looks again only when this is called."""
    settings.GLANCE_SECONDS = 3_600

    def look():
        monkeypatch.setattr(tickets, "watch", Watch())

    look()
    return look


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        pytest.param("pact", 5, SHORT | {"multipliers": [1] * 3}, marks=pytest.mark.slow),
        ("trust", 4, {"rounds": 3, "rounds_per_night": 2, "discussion_windows": 1}),
        pytest.param("weapons", 4, {"turns": 2, "talk_windows": 1}, marks=pytest.mark.slow),
        pytest.param("auragons", None, {"rounds": 2}, marks=pytest.mark.slow),
        pytest.param("boreal", 6, {}, marks=pytest.mark.slow),
    ],
)
def test_a_page_that_follows_a_match_is_always_the_one_that_a_reload_would_give(
    clock, glance_again, organizer, coach, rival, game, seats, options
):
    seats = seats or GAMES[game].usual_seats
    table = launch(organizer, game=game, seats=seats, options=options, house_seats=seats - 2)
    for one, name in ((coach, "Zoë"), (rival, "Otto")):
        enter(one, table, name, HOUSE_BOTS[game][0].name)
    tabs = [Tab(rival, url(table)), Tab(coach, url(table, "seat/"))]

    while not fresh(table).is_over:
        dusk(table) if fresh(table).phase == Phase.DAY else play_window()
        glance_again()
        for tab in tabs:
            tab.follow()
            assert as_read(tab.live) == as_read(tab.whole())


def test_a_window_costs_a_corner_as_much_in_the_last_night_as_in_the_first(
    organizer, coach, django_assert_num_queries
):
    table, sizes = started(organizer, coach, options=FOUR_NIGHTS), []
    for nights_before in (0, 2):
        for _ in range(nights_before):
            play_night(table)
        dusk(table)
        play_window()
        tab = Tab(coach, url(table, "seat/"))
        play_window()
        tab.ask()
        # The session, its user, the table, its seats, log and open window, and who has moved.
        with django_assert_num_queries(7):
            answer = tab.ask()
        assert len(soup(answer).select("#feed .talk")) == 1
        assert not soup(answer).select(".debrief, #coach, .standings")
        sizes.append(len(answer.content))
        work()

    assert sizes[1] < 1.5 * sizes[0]


def test_a_dawn_brings_no_night_that_the_page_has_for_good(organizer, coach):
    table = started(organizer, coach, options=SHORT | {"multipliers": [1] * 5, "cuts": [0] * 5})
    for _ in range(3):
        play_night(table)
    public, own = Tab(None, url(table)), Tab(coach, url(table, "seat/"))
    play_night(table)

    assert [one["id"] for one in soup(public.ask()).select(".past")] == ["night-3"]
    assert [one["id"] for one in soup(own.ask()).select(".debrief")] == ["debrief-4", "debrief-3"]


def test_early_nights_are_drawn_only_for_a_reader_who_asks_and_then_stay(organizer, coach):
    table = started(organizer, coach, options=SHORT | {"multipliers": [1] * 7, "cuts": [0] * 7})
    for _ in range(6):
        play_night(table)
    for path, part, count in (("", ".past", 5), ("seat/", ".debrief", 6)):
        latest = Tab(coach, url(table, path)).live
        link = latest.find("a", string=re.compile("Show the earlier"))
        every = Tab(coach, url(table, path + link["href"])).live

        assert (len(latest.select(part)), len(every.select(part))) == (4, count)
        assert "nights=all" in every["hx-get"]


def test_what_is_hidden_leaves_the_parts_that_a_page_had(glance_again, organizer, coach):
    table = dusk(started(organizer, coach))
    play_window()
    tab, (said, *_) = Tab(organizer, url(table)), public_messages(fresh(table))
    assert said.message.text in tab.live.text
    assert "Zoë" in tab.live.text

    moderation.hide_message(organizer, table.pk, digest=said.digest, hidden=True)
    moderation.hide_name(organizer, table.pk, seat_of(coach, table).pk, hidden=True)
    glance_again()
    tab.follow()

    assert said.message.text not in tab.live.text
    assert "Zoë" not in str(tab.live)


def test_readers_who_share_a_drawing_each_get_their_own_page(
    clock, glance_again, organizer, coach, rival
):
    table = started(organizer, coach, rival)
    moderation.hide_name(organizer, table.pk, seat_of(coach, table).pk, hidden=True)
    red_lines.draw(coach, table.pk, kind="honor")
    tabs = [Tab(one, url(table, "seat/")) for one in (coach, rival)]
    tabs += [Tab(organizer, url(table, query)) for query in ("", "?agent=2")]
    play_night(table)
    glance_again()

    for tab in tabs:
        assert tab.follow().status_code == 200
    assert tickets.watch.glance_at(table.pk).overview.drawn
    for tab in tabs:
        assert as_read(tab.live) == as_read(tab.whole())


def test_another_readers_stamp_gets_ones_own_page_whole(glance_again, organizer, coach, rival):
    table = play_night(started(organizer, coach, rival))
    tab = Tab(coach, url(table, "seat/"))

    answer = as_(rival).get(tab.live["hx-get"], headers=POLL)

    assert words(answer, "h1") == "Otto’s corner"
    assert not soup(answer).select("div[hx-preserve]:empty")


@pytest.mark.parametrize("seen", ["", "a.b.c", "a.day.².b.c.d", f"a.day.{'9' * 5_000}.b.c.d"])
def test_a_stamp_or_ticket_that_makes_no_sense_gets_the_whole_page(
    glance_again, organizer, coach, seen
):
    table = started(organizer, coach)

    answer = as_(coach).get(url(table, "seat/"), {"seen": seen, "ticket": seen}, headers=POLL)

    assert words(answer, "h1") == "Zoë’s corner"


def test_a_poll_with_a_good_ticket_makes_no_query_and_says_who_is_thinking(
    glance_again, organizer, coach, django_assert_num_queries
):
    table = dusk(started(organizer, coach))
    tab = Tab(coach, url(table, "seat/"))

    with django_assert_num_queries(0):
        answer = tab.ask()

    thinking = [tag["data-seat"] for tag in tab.live.select("#thinking [data-seat]")]
    assert (answer.status_code, len(thinking)) == (204, 5)
    assert answer["Still-Thinking"].split(",") == thinking


def test_a_glance_at_any_number_of_tables_is_five_queries_and_keeps_roles_hidden(
    organizer, coach, django_assert_num_queries
):
    pact = dusk(started(organizer, coach))
    boreal = launch(organizer, game="boreal", seats=6, house_seats=5)
    enter(coach, boreal, temperament=HOUSE_BOTS["boreal"][0].name)
    dusk(boreal)

    with django_assert_num_queries(5):
        glances = glances_at([pact.pk, boreal.pk])

    assert [len(glances[table.pk].thinking) for table in (pact, boreal)] == [5, 0]


def test_a_process_looks_again_when_its_glance_is_old(glance_again, settings, organizer, coach):
    table = started(organizer, coach)
    tab = Tab(coach, url(table, "seat/"))
    dusk(table)
    assert tab.ask().status_code == 204

    settings.GLANCE_SECONDS = 1e-9

    assert words(tab.ask(), "#phase") == "Night 1"


def test_a_ticket_ends_with_each_change_to_its_corner_but_not_to_a_rivals(
    clock, glance_again, organizer, coach, rival
):
    table = started(organizer, coach, rival)
    tab = Tab(coach, url(table, "seat/"))
    for change, status in (
        (lambda: red_lines.draw(rival, table.pk, kind="honor"), 204),
        (lambda: red_lines.draw(coach, table.pk, kind="honor"), 200),
        (lambda: set_sharing(coach, table.pk, shares_thoughts=True, shares_coaching=False), 200),
        (lambda: phases.set_ready(rival, table.pk, night=1, ready=True), 200),
        (lambda: controls.pause(organizer, table.pk), 200),
        (lambda: controls.cancel(organizer, table.pk), 200),
    ):
        change()
        glance_again()
        assert tab.follow().status_code == status
        assert as_read(tab.live) == as_read(tab.whole())


def test_a_corner_gets_no_ticket_while_its_agent_is_answering(
    provider, glance_again, organizer, coach
):
    table = on_model(organizer, coach)
    chat.send_message(coach, table.pk, "Be kind.")
    tab = Tab(coach, url(table, "seat/"))
    assert "ticket" not in tab.live["hx-get"]

    work()
    tab.follow()

    assert "Understood, coach." in tab.live.text
    assert "ticket" in tab.live["hx-get"]


def test_a_reader_is_told_of_signing_out_at_once_and_of_an_ended_session_in_a_minute(
    clock, glance_again, organizer, coach
):
    table = started(organizer, coach)
    signed_out, ended, lasting = (Tab(coach, url(table, "seat/")) for _ in range(3))
    signed_out.client.logout()
    Session.objects.filter(pk=ended.client.session.session_key).delete()

    assert "/accounts/login/" in signed_out.ask()["Location"]
    clock.shift(timedelta(seconds=61))
    assert "/accounts/login/" in ended.ask()["Location"]
    assert [lasting.follow().status_code for _ in range(2)] == [200, 204]


def test_an_ended_session_is_sent_nothing_new(glance_again, organizer, coach):
    table = started(organizer, coach)
    tab = Tab(coach, url(table, "seat/"))
    Session.objects.all().delete()
    dusk(table)
    glance_again()

    assert "/accounts/login/" in tab.ask()["Location"]


def test_a_poll_that_finds_the_line_full_is_put_off_and_loses_nothing(
    glance_again, organizer, coach
):
    table = started(organizer, coach)
    tab = Tab(coach, url(table, "seat/"))
    dusk(table)
    glance_again()

    with tickets.places_in_line, tickets.places_in_line:
        answer = tab.follow()
        assert (answer.status_code, answer["Retry-After"]) == (204, "6")
        assert "Night 1" in tab.whole().text
    tab.follow()

    assert as_read(tab.live) == as_read(tab.whole())


def test_a_page_that_is_long_out_of_date_has_a_place_of_its_own_but_never_waits_for_one(
    glance_again, clock, organizer, coach
):
    table = started(organizer, coach)
    tab = Tab(coach, url(table, "seat/"))
    clock.shift(2 * tickets.TICKET_SECONDS + 1)

    with tickets.places_in_line, tickets.places_in_line:
        with tickets.place_for_the_overdue:
            assert tab.ask()["Retry-After"] == "6"
        assert tab.ask().status_code == 200


def test_a_ticket_that_was_not_given_to_this_session_takes_no_place_in_the_line(
    glance_again, organizer, coach
):
    table = started(organizer, coach)
    ticket = re.search(r"ticket=([\w.]+)", Tab(coach, url(table, "seat/")).live["hx-get"])[1]

    with tickets.places_in_line, tickets.places_in_line:
        answer = as_(None).get(url(table), {"ticket": ticket}, headers=POLL)

    assert answer.status_code == 200


def test_a_page_gets_new_rules_when_its_table_starts_with_fewer_seats(organizer):
    table = launch(organizer, seats=10, fewest_seats=5)
    for name in ("Ada", "Bram", "Cleo", "Dov", "Esme"):
        enter(person(name.lower()), table, name)
    tab = Tab(None, url(table))

    controls.start_now(organizer, table.pk)
    tab.follow()

    assert as_read(tab.live.find(id="rules")) == as_read(tab.whole().find(id="rules"))
