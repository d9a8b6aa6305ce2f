import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.mail.backends import locmem
from django.db import connections

from tests.tournament.playing import (
    dawn_emails,
    dusk,
    enter,
    fresh,
    launch,
    person,
    play_night,
    play_out,
    started,
    wait,
    work,
)
from tournament.accounts.preferences import set_preferences
from tournament.coaching import red_lines
from tournament.coaching.debriefs import debriefs_of
from tournament.lifecycle import phases
from tournament.notices.models import Mail
from tournament.organizing import controls
from tournament.tables.visibility import Viewpoint
from tournament.watching.chronicle import Chronicle

HOUR = timedelta(hours=1)


@pytest.fixture
def on_receipt(settings, monkeypatch):
    """Sets what happens as the mail server takes each email."""
    settings.EMAIL_BACKEND = f"{__name__}.Receiver"
    return lambda act: monkeypatch.setattr(Receiver, "act", staticmethod(act), raising=False)


class Receiver(locmem.EmailBackend):
    def send_messages(self, messages):
        taken = super().send_messages(messages)
        self.act(*messages)
        return taken


def test_an_hour_before_dusk_the_coach_is_told_in_their_own_time(
    clock, organizer, coach, mailoutbox
):
    set_preferences(coach, time_zone="asia/tokyo", wants_mail=True)
    started(organizer, coach, pace="classic")

    wait(clock, 10 * HOUR)
    assert not mailoutbox
    wait(clock, HOUR)
    wait(clock, HOUR / 2)

    (letter,) = mailoutbox
    assert (letter.to, letter.subject) == (["coach@example.com"], "Dusk is near for Zoë at The Cup")
    assert "Sat 2 Mar, 05:00 JST" in letter.body


def test_the_reminder_follows_dusk_when_it_moves(clock, organizer, coach, mailoutbox):
    table = started(organizer, coach, pace="classic")
    controls.extend_day(organizer, table.pk, 2 * HOUR)

    wait(clock, 12 * HOUR)
    assert not mailoutbox
    wait(clock, HOUR)
    assert len(mailoutbox) == 1


def test_a_coach_who_is_ready_is_not_reminded(clock, organizer, coach, rival, mailoutbox):
    table = started(organizer, coach, rival)
    phases.set_ready(coach, table.pk, night=1, ready=True)

    wait(clock, timedelta(minutes=8))

    assert [letter.to for letter in mailoutbox] == [["rival@example.com"]]


def test_an_early_dusk_leaves_no_reminder_to_be_sent(organizer, coach):
    table = started(organizer, coach)
    unsent = Mail.objects.filter(occasion="dusk", done_at=None)
    assert unsent.count() == 1

    dusk(table)

    assert unsent.count() == 0


def test_each_dawn_brings_the_debrief(organizer, coach, mailoutbox):
    play_out(started(organizer, coach, name="Tom & Jerry's"))

    assert [letter.subject for letter in mailoutbox] == [
        f"Dawn {night} for Zoë at Tom & Jerry's" for night in (1, 2)
    ]
    assert all("would have scored" in letter.body for letter in mailoutbox)


def test_emails_sent_together_each_hold_their_own_readers_debrief_of_their_own_night(
    organizer, coach, rival, mailoutbox
):
    table = launch(organizer, game="boreal", seats=7, house_seats=5)
    enter(coach, table, "Zoë", "Shaman")
    enter(rival, table, "Otto", "Shaman")
    dawn_emails(table)
    dawn_emails(table)()

    sent = Mail.objects.filter(occasion="dawn").order_by("pk")
    assert {mail.night for mail in sent} == {1, 2}
    for mail, letter in zip(sent, mailoutbox, strict=True):
        viewpoint = Viewpoint.of_coach(fresh(table), mail.seat)
        nights = Chronicle(viewpoint, list(table.seats.all())).nights
        findings = debriefs_of(mail.seat, nights)[mail.night].findings
        assert letter.to == [mail.seat.coach.email]
        assert re.findall(r"^- (.*)", letter.body, re.M) == [
            line for finding in findings for line in finding.lines
        ]


def test_a_dawns_emails_take_eight_queries_and_one_more_each(
    organizer, coach, rival, mailoutbox, django_assert_max_num_queries
):
    post = dawn_emails(started(organizer, coach, rival, person("third")))

    with django_assert_max_num_queries(8 + 3):
        post()

    assert len(mailoutbox) == 3


def test_a_worker_that_dies_among_a_dawns_emails_doubles_one_and_loses_none(
    clock, on_receipt, organizer, coach, rival, mailoutbox
):
    post = dawn_emails(started(organizer, coach, rival, person("third")))
    on_receipt(lambda letter: len(mailoutbox) == 2 and sys.exit())

    with pytest.raises(SystemExit):
        post()
    wait(clock, timedelta(minutes=1))

    readers = [letter.to[0].split("@")[0] for letter in mailoutbox]
    assert readers == ["coach", "rival", "rival", "third"]


def test_a_worker_that_has_lost_its_lease_sends_no_more(
    on_receipt, organizer, coach, rival, mailoutbox
):
    post = dawn_emails(started(organizer, coach, rival))
    on_receipt(lambda letter: Mail.objects.update(token=uuid4()))

    post()

    assert len(mailoutbox) == 1


def test_the_link_in_an_email_stops_them_once_confirmed(client, organizer, coach, mailoutbox):
    table = play_night(started(organizer, coach))
    link = re.search(r"stop these emails: (\S+)", mailoutbox[0].body)[1]

    client.get(link)
    assert fresh(coach).wants_mail
    assert client.post(link.replace(f"/{coach.pk}.", f"/{organizer.pk}.")).status_code == 404
    client.post(link)
    play_out(table)

    assert len(mailoutbox) == 1


def test_a_mail_server_that_is_down_holds_up_nothing(clock, settings, organizer, coach):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = unheard.getsockname()
        table = dusk(started(organizer, coach))
        work()
        wait(clock, timedelta(minutes=5))

    assert (fresh(table).night, fresh(table).paused_at) == (2, None)
    assert Mail.objects.get(occasion="dawn").failures == 2


def test_no_database_connection_waits_for_the_mail_server_and_a_batch_waits_once(
    transactional_db, settings, organizer, coach, rival
):
    tasks_own, held = connections["default"], []

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.getsockname()
        server.settimeout(30)

        def hang_up():
            with server.accept()[0]:
                held.append(tasks_own.connection)

        pool.submit(hang_up)
        dawn_emails(started(organizer, coach, rival))()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

    assert held == [None]
    assert [mail.failures for mail in Mail.objects.filter(occasion="dawn")] == [1, 1]


def test_a_coach_is_told_of_the_start_and_of_who_won_even_once_out(organizer, coach, mailoutbox):
    table = launch(organizer, house_seats=9)
    enter(coach, table)
    for rival in table.seats.exclude(coach=coach):
        red_lines.draw(coach, table.pk, kind="shun", player=rival.name)
    work()
    table = play_out(table)

    assert table.seats.get(coach=coach).out
    first, *_, last = mailoutbox
    assert (first.subject, last.subject) == ("The Cup has started", "The Cup has been won")
    assert f"won by {table.seats.get(place=1).name}, for $150 in play money" in last.body
