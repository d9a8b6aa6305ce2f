from datetime import timedelta

import pytest

from arena.red_lines import RedLine
from tests.tournament.playing import dusk, enter, launch, on_model, play_out, say, started, work
from tests.tournament.web.pages import as_, button_of, push, soup, url, words
from tournament.coaching import chat
from tournament.coaching.models import Message


def test_a_refused_entry_keeps_what_was_typed(provider, organizer, coach):
    table = launch(organizer, model="test-model")

    page = as_(coach).post(url(table, "enter/"), {"name": "Referee", "persona": "A pirate."})

    assert "can't be a name" in words(page, "#id_name_error")
    assert (soup(page).select_one("#id_name")["value"], words(page, "#id_persona")) == (
        "Referee",
        "A pirate.",
    )


def test_a_coach_who_loses_the_last_seat_is_told_and_keeps_the_name(organizer, coach, rival):
    table = started(organizer, rival)

    page = as_(coach).post(url(table, "enter/"), {"name": "Otto", "temperament": "Saint"})

    assert "You have not been charged" in words(page, ".notice.error")
    assert soup(page).select_one("#id_name")["value"] == "Otto"


def test_at_a_table_of_bots_the_page_says_so_and_offers_no_chat(organizer, coach):
    page = as_(coach).get(url(started(organizer, coach), "seat/"))

    assert "its agents are bots" in words(page)
    assert "OPENAI_API_KEY" in words(page)
    assert len(soup(page).select("[name=temperament]")) == 9
    assert not soup(page).select("#chat")


def test_the_chat_shows_that_the_agent_is_thinking_and_then_its_answer(provider, organizer, coach):
    table, client = on_model(organizer, coach), as_(coach)

    page = client.post(url(table, "seat/message/"), {"text": "Ready?"}, follow=True)
    assert "Zoë is thinking" in words(page, "#chat")
    work()

    poll = soup(page).select_one("#live")["hx-get"]
    assert "Understood, coach." in words(client.get(poll, headers={"HX-Request": "true"}), "#chat")


def test_a_message_sent_at_night_is_refused_and_kept_in_the_box(provider, organizer, coach):
    table = dusk(on_model(organizer, coach))

    page = as_(coach).post(url(table, "seat/message/"), {"text": "Betray Bo!"})

    assert "It is night" in words(page, ".notice.error")
    assert words(page, "#id_text") == "Betray Bo!"
    assert not Message.objects.exists()


def test_older_messages_are_a_page_away(clock, provider, organizer, coach):
    table = on_model(organizer, coach)
    for number in range(51):
        chat.send_message(coach, table.pk, f"Point {number}.")
        clock.shift(timedelta(seconds=2))

    newest = as_(coach).get(url(table, "seat/"))
    older = as_(coach).get(soup(newest).find("a", string="Older messages")["href"])

    assert "Point 50." in words(newest, "#chat")
    assert words(older, ".bubble.coach") == "YouPoint 0."


def test_home_lists_the_seats_the_balance_and_its_statement(organizer, coach):
    enter(coach, launch(organizer))

    page = as_(coach).get("/home/")

    assert words(page, "#balance") == "$85"
    assert "Zoë The Cup" in words(page, ".card")
    assert "Entry fee, The Cup -$15" in words(page, "td")


@pytest.mark.parametrize("path", ["enter/", "seat/", "seat/message/"])
def test_a_stranger_is_asked_to_sign_in(organizer, path):
    assert as_(None).get(url(launch(organizer), path)).url.startswith("/accounts/login/")


def test_a_number_too_long_for_the_database_is_not_found(coach):
    assert as_(coach).get(f"/tournaments/{10**30}/seat/").status_code == 404


def test_a_first_time_coach_is_led_to_an_order_and_a_red_line(provider, organizer, coach):
    table, client = on_model(organizer, coach), as_(coach)
    page = client.get(url(table, "seat/"))
    assert len(soup(page).select("#first-steps li")) == 2

    page = push(client, button_of(page, "Draw this line"))
    assert words(page, "#red-lines > ol").startswith("Never pact with anyone who has")
    assert "first order" in words(page, "#first-steps")
    say(coach, table, "Be bold.")
    assert not soup(client.get(url(table, "seat/"))).select("#first-steps")

    play_out(table)
    assert not soup(client.get(url(on_model(organizer, coach), "seat/"))).select("#first-steps")


def test_the_suggested_line_is_drawn_with_all_its_conditions(
    provider, organizer, coach, monkeypatch
):
    table, client = on_model(organizer, coach), as_(coach)
    suggested = RedLine("betray", when=("betrayed_me", "final"))
    monkeypatch.setattr(table.game.red_lines, "first", suggested)

    push(client, button_of(client.get(url(table, "seat/")), "Draw this line"))

    (drawn,) = table.seats.get(coach=coach).red_lines
    assert set(drawn["when"]) == set(suggested.when)
