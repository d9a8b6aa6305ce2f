"""Asking an agent why: by day, and once it has nothing left to play."""

from datetime import timedelta

import pytest

from tests.model_server import failure, willing
from tests.tournament.api.callers import at, caller, error_of
from tests.tournament.playing import (
    BRIEF,
    dusk,
    finished,
    fresh,
    on_model,
    play_night,
    play_open_window,
    play_out,
    say,
    seat_of,
    wait,
    work,
)
from tests.tournament.web.pages import as_, button_of, push, soup, url, words
from tournament.coaching import character, post_mortems
from tournament.coaching.models import PostMortem
from tournament.common.errors import Refusal
from tournament.spending.costs import committed_in
from tournament.spending.models import Budget
from tournament.tables.models import Series

ANSWER = "I trusted too soon. Check who leads before you sign."


def thinking(mark):
    def respond(call):
        if call.is_move:
            return willing(call) | {"thought": f"{call.player} thinks {mark}", "notes": mark}
        return ANSWER if call.is_chat else willing(call)

    return respond


def last_chat(provider):
    return [call.text for call in provider.calls if call.is_chat and not call.is_probe][-1]


@pytest.fixture
def over(provider, organizer, coach):
    provider.respond = thinking("first")
    return play_out(on_model(organizer, coach, options=BRIEF))


def test_by_day_an_agent_is_given_its_own_thoughts_and_no_rivals(provider, organizer, coach, rival):
    provider.respond = thinking("first")
    table = play_night(on_model(organizer, coach, rival))

    say(coach, table, "Why did you do that?")

    assert 'Night 1, Commit. You thought: "Zoë thinks first"' in last_chat(provider)
    assert "Night 1, at dawn: " in last_chat(provider)
    assert "Otto thinks" not in last_chat(provider)


def test_after_the_end_a_coach_asks_and_keeps_the_lesson(provider, over, coach):
    client = as_(coach)
    character.set_sharing(coach, over.pk, shares_thoughts=True, shares_coaching=True)
    address = soup(client.get(url(over, "seat/"))).select_one("a[href$='post-mortem/']")["href"]

    waiting = push(client, button_of(client.get(address), "Send"), text="Why did we lose?")
    assert soup(waiting).select("#live[hx-get] button[disabled]")
    work()
    lesson = soup(client.get(address)).select_one(".under-reply a")["href"]
    push(client, button_of(client.get(lesson), "Keep it"), lesson)

    assert "Zoë thinks first" in last_chat(provider)
    assert coach.agents.get().latest.playbook("pact").orders == (
        "Check who leads before you sign.",
    )
    assert not seat_of(coach, over).orders.exists()
    assert "Why did we lose?" not in words(as_(None).get(url(over, "coaching/1/")))


def test_an_agent_that_is_out_talks_at_night_but_of_no_night_that_has_yet_to_dawn(
    provider, organizer, coach, rival
):
    provider.respond = thinking("first")
    table = play_night(on_model(organizer, coach, rival))
    with pytest.raises(Refusal, match="is out or the match is over"):
        post_mortems.ask(coach, table.pk, "Why?")
    provider.respond = thinking("SEALED")
    play_open_window(dusk(table))
    table.seats.filter(coach=coach).update(out=True)

    post_mortems.ask(coach, table.pk, "Why?")
    work(PostMortem)

    assert PostMortem.objects.get().answer == ANSWER
    assert "SEALED" not in last_chat(provider)


def test_a_model_that_fails_pauses_nothing_and_is_given_up_on(
    provider, organizer, coach, rival, clock
):
    table = play_night(on_model(organizer, coach, rival, day_length=timedelta(days=1)))
    table.seats.filter(coach=coach).update(out=True)
    provider.respond = lambda call: failure(401)

    asked = post_mortems.ask(coach, table.pk, "Why?")
    for _ in range(5):
        wait(clock, timedelta(minutes=11))
        assert not fresh(table).paused_at

    assert fresh(asked).silence == PostMortem.Silence.FAILED


def test_it_is_held_to_the_seats_share_and_to_one_at_a_time(provider, over, coach):
    api, address = caller(coach), at(over, "seat/post-mortems/")
    Budget.objects.update(chat_share=1)
    provider.calls.clear()

    assert api.post(address, {"text": "Why?"}).status_code == 201
    assert (
        "still answering"
        in error_of(api.post(address, {"text": "Well?"}), 409, "refused")["message"]
    )
    work()

    assert "No more can be spent" in api.get(address).json()[0]["silence"]
    assert not provider.calls


def test_an_ended_table_of_a_series_spends_only_what_the_series_has_left(
    provider, organizer, coach
):
    table = play_out(on_model(organizer, coach, options=BRIEF, repeats=True))
    paid = post_mortems.ask(coach, table.pk, "Why?")
    work()
    Series.objects.update(cap=committed_in(table.series))

    refused = post_mortems.ask(coach, table.pk, "And?")
    work()

    assert (fresh(paid).silence, fresh(refused).silence) == ("", PostMortem.Silence.BUDGET)


def test_a_bot_is_not_offered_for_questions(organizer, coach):
    table = finished(organizer, coach)

    assert "why" not in words(as_(coach).get(url(table, "seat/")), "#next-steps")
    with pytest.raises(Refusal, match="is a bot"):
        post_mortems.ask(coach, table.pk, "Why?")
