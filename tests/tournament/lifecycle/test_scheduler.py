"""Time for which the whole site was down, work that died with it, and a start that fails."""

import logging
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core import mail
from django.db import OperationalError, connection
from django.utils import timezone

from tests.model_server import failure
from tests.tournament.playing import (
    balances,
    dusk,
    enter,
    fresh,
    launch,
    on_model,
    seat_of,
    sent_tasks,
    started,
    wait,
    work,
)
from tournament.coaching import chat
from tournament.coaching.models import Answer
from tournament.common.errors import Refusal
from tournament.jobs import leases, queue
from tournament.lifecycle.scheduler import Beat, tick
from tournament.nights.models import Decision, Window
from tournament.notices.models import Mail
from tournament.organizing import controls
from tournament.outages.monitoring import tables_in_outage
from tournament.spending.models import ModelCall
from tournament.tables.models import Phase

HOUR = timedelta(hours=1)
SECOND = timedelta(seconds=1)


def down_for(clock, downtime):
    beat = Beat()
    beat.run_once()
    clock.shift(downtime)
    beat.run_once()


def test_a_day_keeps_what_was_left_of_it_however_many_beats_notice(clock, organizer, coach):
    table = started(organizer, coach)

    down_for(clock, HOUR)
    Beat().run_once()

    assert (fresh(table).phase, fresh(table).deadline) == (Phase.DAY, table.deadline + HOUR)


def test_a_tick_that_is_only_late_moves_no_deadline(clock, organizer, coach):
    table = started(organizer, coach)

    down_for(clock, 5 * SECOND)

    assert fresh(table).deadline == table.deadline


def test_only_a_start_that_was_missed_is_put_off(clock, organizer):
    missed, later = (launch(organizer, starts_at=timezone.now() + n * HOUR) for n in (1, 3))

    down_for(clock, 2 * HOUR)

    assert (fresh(missed).phase, fresh(missed).deadline) == (Phase.OPEN, missed.deadline + 2 * HOUR)
    assert fresh(later).deadline == later.deadline


def test_downtime_inside_a_pause_is_given_back_once(clock, organizer, coach):
    table = started(organizer, coach)
    controls.pause(organizer, table.pk)

    down_for(clock, HOUR)
    controls.resume(organizer, table.pk)

    assert fresh(table).deadline == table.deadline + HOUR


def test_an_answer_that_was_failing_before_the_downtime_does_not_count_it_again(
    clock, provider, organizer, coach
):
    table = on_model(organizer, coach)
    chat.send_message(coach, table.pk, "Hello?")
    Answer.objects.update(failing_since=timezone.now() - SECOND)

    down_for(clock, HOUR)
    assert not fresh(table).paused_at
    work()

    assert fresh(table).deadline == table.deadline + HOUR


def test_a_call_keeps_its_slot_while_its_worker_lives_and_no_longer(
    clock, provider, organizer, coach
):
    table = dusk(on_model(organizer, coach))
    seat = seat_of(coach, table)
    with leases.claim(Window.objects.all(), table.windows.get().pk) as job:
        call = seat.calls.create(
            budget=table.budget,
            purpose="night",
            cost=table.budget.tariff.night_share,
            outcome="waiting",
            token=job.token,
            held_until=job.held_until,
        )
        clock.shift(leases.LEASE * 0.9)
        leases.renew_leases()
        clock.shift(leases.LEASE * 0.9)
        tick()
        assert fresh(call).outcome == ModelCall.Outcome.WAITING

    clock.shift(leases.LEASE)
    tick()
    work()

    assert fresh(call).outcome == ModelCall.Outcome.LOST
    assert (fresh(table).night, Decision.objects.exclude(default="").count()) == (2, 0)


def test_a_message_is_dealt_with_on_the_coaching_queue(provider, organizer, coach):
    chat.send_message(coach, on_model(organizer, coach).pk, "Be brave.")

    assert sent_tasks("main") == []
    assert [task for task, _ in sent_tasks("coaching")] == ["answer", "fold"]


def test_emails_go_out_ten_a_second_in_one_task(provider, clock, organizer, coach):
    seat = seat_of(coach, started(organizer, coach))
    news = [Mail(seat=seat, occasion="dawn", night=night) for night in range(1, 13)]
    queue.start(*news, at=timezone.now())
    sent_tasks()

    posted = []
    for _ in range(5):
        tick()
        posted.append([len(ids) for _, *ids in sent_tasks()])
        clock.shift(SECOND / 2)

    assert posted == [[10], [], [2], [], []]


def test_a_tick_that_starts_but_never_finishes_is_not_ready(transactional_db, clock, client):
    def damaged(execute, sql, *rest):
        if "tournament_window" in sql:
            raise OperationalError
        return execute(sql, *rest)

    beat = Beat()
    beat.run_once()
    clock.shift(2 * SECOND)
    beat.run_once()
    assert client.get("/readyz").status_code == 200

    for _ in range(4):
        clock.shift(4 * SECOND)
        with connection.execute_wrapper(damaged):
            beat.run_once()

    assert client.get("/readyz").text == "The tick has stalled.\n"


def test_downtime_that_is_given_back_while_a_failing_call_is_in_the_air_is_not_given_again(
    clock, provider, organizer, coach
):
    table, beat = on_model(organizer, coach), Beat()
    beat.run_once()
    provider.respond = lambda call: failure(401)
    chat.send_message(coach, table.pk, "Hello?")
    work()
    clock.shift(HOUR)

    provider.respond = lambda call: beat.pulse() or failure(401)
    work(Answer)

    assert (fresh(table).paused_at, fresh(table).deadline) == (None, table.deadline + HOUR)


@pytest.fixture
def stuck(clock, organizer, coach, caplog):
    """A table whose start has failed on three ticks, for a fault that is now mended."""
    table = launch(organizer, starts_at=timezone.now() + HOUR)
    enter(coach, table)
    caplog.set_level(logging.INFO, "tournament.outages")
    with patch("tournament.lifecycle.house.fill_empty_seats", side_effect=ValueError):
        for _ in range(3):
            wait(clock, HOUR)
    return fresh(table)


def test_a_start_that_keeps_failing_is_logged_and_emailed_once(stuck, organizer, caplog):
    logged = caplog.get_records("setup")

    assert [(one.to, one.subject) for one in mail.outbox] == [
        ([organizer.email], "The Cup is paused")
    ]
    assert sum(bool(record.exc_info) for record in logged) == tables_in_outage() == 1
    assert not any("has resumed" in record.message for record in logged)


def test_a_start_that_keeps_failing_does_not_reopen_entries(stuck, rival):
    with pytest.raises(Refusal, match="have closed"):
        enter(rival, stuck, "Otto")


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_start_that_was_failing_gives_a_whole_first_day(stuck, organizer, by_hand):
    if by_hand:
        controls.start_now(organizer, stuck.pk)
    else:
        tick()

    table = fresh(stuck)
    assert (table.phase, table.paused_at) == (Phase.DAY, None)
    assert table.deadline == timezone.now() + table.day_length


def test_a_table_that_cannot_start_can_be_cancelled_and_refunded(stuck, organizer, coach, rival):
    controls.cancel(organizer, stuck.pk)

    assert fresh(stuck).paused_at is None
    assert balances()[coach.username] == balances()[rival.username]


def test_an_answer_that_fails_before_the_start_pauses_nothing(clock, provider, organizer, coach):
    table = launch(organizer, model="test-model", starts_at=timezone.now() + 3 * HOUR)
    enter(coach, table)
    provider.respond = lambda call: failure(401)
    chat.send_message(coach, table.pk, "Hello?")
    work()
    wait(clock, HOUR)

    assert (Answer.objects.get().failures, fresh(table).paused_at) == (2, None)
