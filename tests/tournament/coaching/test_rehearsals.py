from datetime import timedelta

import pytest
from django.apps import apps

from tests.model_server import failure, willing
from tests.tournament.playing import (
    SHORT,
    dusk,
    enter,
    fresh,
    launch,
    on_model,
    play_night,
    say,
    seat_of,
    started,
    wait,
    work,
)
from tests.tournament.web.pages import as_, url
from tournament.coaching import character, chat, red_lines
from tournament.coaching.debriefs import rehearsed
from tournament.coaching.models import Rehearsal
from tournament.coaching.rehearsals import rehearsals_left, rehearse
from tournament.common.errors import Refusal
from tournament.spending.models import Budget, ModelCall
from tournament.tables.models import Seat


def rehearsal_by(coach, table):
    rehearsal = rehearse(coach, table.pk)
    work(Rehearsal)
    return fresh(rehearsal)


def honoring(call):
    reply = willing(call)
    if call.is_move and "choices" in reply:
        reply["choices"] = dict.fromkeys(reply["choices"], "HONOR")
    return reply


def everything_real():
    real = set(apps.get_app_config("tournament").get_models()) - {Rehearsal, ModelCall}
    rows = {model: list(model.objects.order_by("pk").values()) for model in real}
    # It only tells the coach's open pages to look again.
    return rows | {Seat: [seat | {"revision": 0} for seat in rows[Seat]]}


def test_it_plays_the_coming_night_with_the_orders_and_lines_and_changes_nothing_real(
    provider, organizer, coach, rival
):
    # So that no bot has cause to boycott it in the rehearsal.
    provider.respond = honoring
    table = play_night(on_model(organizer, coach, rival))
    say(coach, table, "Never trust Otto.")
    chat.send_message(coach, table.pk, "Still unread.")
    red_lines.draw(coach, table.pk, kind="betray")
    before = everything_real()
    provider.calls.clear()
    provider.respond = lambda call: willing(call) | {"notes": "From the rehearsal."}

    night, debrief = rehearsed(rehearsal_by(coach, table))

    assert everything_real() == before
    assert (night.number, night.over, len(debrief.moments)) == (2, True, 3)
    assert {call.player for call in provider.calls} == {"Zoë"}
    assert all('1. "Never trust Otto."\n2. "Still unread."' in call.text for call in provider.calls)
    assert "Round 1 scores" in provider.calls[0].text
    assert "From the rehearsal." in provider.calls[-1].text
    assert set(debrief.moments[-1].reply.move["choices"].values()) == {"BETRAY"}
    assert ModelCall.objects.filter(purpose="rehearsal").count() == 3


def test_it_holds_nothing_that_the_coach_may_not_see(provider, organizer, coach, rival):
    table = on_model(organizer, coach, rival)
    bot = table.seats.filter(coach=None).first().name
    whisper = {"say": [{"to": [bot], "text": "SECRET"}], "notes": "SECRET"}
    provider.respond = lambda call: (
        willing(call) | whisper if call.is_move and call.player == "Otto" else willing(call)
    )
    say(rival, table, "SECRET orders.")
    play_night(table)
    provider.calls.clear()

    rehearsal_by(coach, table)

    stored = str(Rehearsal.objects.values().get()) + "".join(call.text for call in provider.calls)
    assert "SECRET" not in stored
    assert table.match.seed not in stored


def test_before_the_start_the_rivals_are_stand_ins(provider, organizer, coach, rival):
    table = launch(organizer, model="test-model", options=SHORT)
    enter(coach, table, "Ada")
    enter(rival, table, "Otto")

    rehearsal = rehearsal_by(coach, table)

    assert rehearsed(rehearsal)[1].findings
    assert len(set(rehearsal.players)) == 10
    assert "Otto" not in rehearsal.players


def test_a_bot_can_be_rehearsed_too(organizer, coach):
    table = started(organizer, coach)
    character.set_temperament(coach, table.pk, "Snake")

    _, debrief = rehearsed(rehearsal_by(coach, table))

    assert set(debrief.moments[-1].reply.move["choices"].values()) == {"BETRAY"}


def test_the_organizer_sets_how_many_and_a_double_click_is_one(organizer, coach):
    table = started(organizer, coach, rehearsals=1)

    assert rehearse(coach, table.pk) == rehearsal_by(coach, table)
    with pytest.raises(Refusal, match="none left"):
        rehearse(coach, table.pk)


def test_it_stops_at_its_own_share_and_takes_nothing_from_the_others(provider, organizer, coach):
    table = on_model(organizer, coach)
    Budget.objects.update(rehearsal_share=1)

    assert rehearsal_by(coach, table).stopped == "budget"
    assert say(coach, table, "Still there?").answer.text
    assert play_night(table).night == 2


def test_an_outage_in_a_rehearsal_pauses_nothing_and_dusk_gives_it_back(
    clock, provider, organizer, coach
):
    table = on_model(organizer, coach)
    provider.respond = lambda call: failure(503)
    rehearsal = rehearsal_by(coach, table)

    wait(clock, timedelta(minutes=5))
    assert fresh(table).paused_at is None

    dusk(table)
    assert fresh(rehearsal).stopped == "dusk"
    assert rehearsals_left(seat_of(coach, table)) == table.rehearsals


def test_a_rehearsal_is_played_against_the_bots_that_were_chosen(organizer, coach):
    table = started(organizer, coach)

    as_(coach).post(url(table, "seat/rehearsals/"), {"rivals": ["snake"]})
    work()

    commits = Rehearsal.objects.get().windows[-1]["moves"]
    made = {one for name in commits.keys() - {"Zoë"} for one in commits[name]["choices"].values()}
    assert made == {"BETRAY"}
    with pytest.raises(Refusal, match="no bot called"):
        rehearse(coach, table.pk, rivals=["Nobody"])
