"""One task, one move, whatever happens to the queue and the workers."""

from datetime import timedelta

from django.db import connections

from tests.model_server import willing
from tests.tournament.tables import (
    dusk,
    fresh,
    on_model,
    open_jobs,
    play_night,
    play_out,
    seat_of,
    sent_tasks,
    wait,
    work,
)
from tournament.models import Decision, ModelCall, Phase
from tournament.selectors.records import record_of
from tournament.services import leases
from tournament.services.decisions import make_decision
from tournament.services.ticking import tick


def first_decision(coach, table):
    return Decision.objects.filter(seat=seat_of(coach, table)).earliest("pk")


def test_dusk_sends_one_task_for_each_agent(provider, organizer, coach):
    dusk(on_model(organizer, coach))

    assert sent_tasks() == [("decide", decision.pk) for decision in open_jobs()]
    assert open_jobs().count() == 5


def test_a_task_delivered_twice_asks_the_model_once(provider, organizer, coach):
    decision = first_decision(coach, dusk(on_model(organizer, coach)))
    provider.calls.clear()
    provider.respond = lambda call: make_decision(decision.pk) or willing(call)

    make_decision(decision.pk)
    make_decision(decision.pk)

    assert len(provider.calls) == 1
    assert fresh(decision).move


def test_a_task_holds_no_connection_while_it_waits_for_the_model(provider, organizer, coach):
    decision = first_decision(coach, dusk(on_model(organizer, coach)))
    tasks_own, held = connections["default"], []

    def unreadable(call):
        held.append(tasks_own.connection)
        return "Ask me again." if call.is_move else willing(call)

    provider.respond = unreadable
    make_decision(decision.pk)

    assert held == [None] * 3


def test_the_tick_sends_lost_tasks_again_less_and_less_often(clock, provider, organizer, coach):
    dusk(on_model(organizer, coach))
    sent_tasks()

    resent_at = []
    for second in range(1, 41):
        clock.shift(timedelta(seconds=1))
        tick()
        if sent_tasks():
            resent_at.append(second)

    assert resent_at == [5, 15, 35]


def test_a_job_under_a_live_lease_is_not_sent_again_however_long_it_takes(
    clock, provider, organizer, coach
):
    decision = first_decision(coach, dusk(on_model(organizer, coach)))
    sent_tasks()

    with leases.claim(Decision.objects.all(), decision.pk):
        for _ in range(10):
            clock.shift(leases.LEASE / 2)
            leases.renew_leases()
            tick()

    assert ("decide", decision.pk) not in sent_tasks()


def test_a_dead_workers_job_is_taken_over_when_its_lease_ends(clock, provider, organizer, coach):
    table = dusk(on_model(organizer, coach))
    with leases.claim(Decision.objects.all(), first_decision(coach, table).pk):
        pass
    work()
    assert fresh(table).phase == Phase.NIGHT

    wait(clock, leases.LEASE)

    assert fresh(table).phase == Phase.DAY


def test_a_worker_that_lost_its_lease_stores_neither_move_nor_notes(
    clock, provider, organizer, coach
):
    table = dusk(on_model(organizer, coach))
    decision = first_decision(coach, table)

    def overtaken(call):
        provider.script({"say": [{"to": "all", "text": "Second."}], "notes": "Second."})
        clock.shift(leases.LEASE)
        make_decision(decision.pk)
        return {"say": [{"to": "all", "text": "First."}], "notes": "First."}

    provider.respond = overtaken
    make_decision(decision.pk)

    assert fresh(decision).move["say"][0]["text"] == seat_of(coach, table).notes == "Second."


def test_notes_carry_into_the_next_night(provider, organizer, coach):
    table = on_model(organizer, coach)
    provider.respond = lambda call: willing(call) | {"notes": "Remember the first night."}
    play_night(table)
    provider.calls.clear()

    make_decision(Decision.objects.get(seat__coach=coach, window=dusk(table).windows.last()).pk)

    assert "Remember the first night." in provider.calls[0].text


def test_defaults_and_retries_are_stored_and_every_call_is_counted(provider, organizer, coach):
    table = on_model(organizer, coach)
    provider.calls.clear()
    provider.respond = lambda call: "I would rather not." if call.is_move else willing(call)

    table = play_out(table)

    windows = record_of(table).windows
    assert [window.defaults for window in windows] == [{"Zoë": "unreadable"}] * 6
    assert [decision.retries for decision in seat_of(coach, table).decisions.all()] == [1] * 6
    assert ModelCall.objects.filter(seat__isnull=False).count() == len(provider.calls)
    assert ModelCall.objects.filter(purpose="night").count() == len(provider.prompts) >= 12


def test_house_agents_can_play_on_the_tables_model(provider, organizer, coach):
    table = play_night(on_model(organizer, coach, house="model"))

    asked = {call.player for call in provider.calls if call.is_move}
    assert asked == set(table.seats.values_list("name", flat=True))


def test_awkward_text_from_a_model_is_stored_as_harmless_text(provider, organizer, coach):
    nasty = "a\x00b\ud800<script>"
    table = on_model(organizer, coach)
    provider.script({"thought": nasty, "notes": nasty, "say": [{"to": "all", "text": nasty}]})

    decision = first_decision(coach, play_night(table))

    assert decision.thought == decision.move["say"][0]["text"] == "a b\ufffd<script>"
