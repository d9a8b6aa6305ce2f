"""Setting up tables, and standing in for the worker's loop."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from allauth.account.models import EmailAddress
from django.db import connection
from django.utils import timezone

from agents.bots import find_bot
from agents.llm.throttle import Throttle
from arena import codec
from tournament.accounts.models import User
from tournament.coaching import chat
from tournament.coaching.models import Answer, Folding, Planning, PostMortem, Rehearsal
from tournament.config import tasks
from tournament.cups.models import CupStep
from tournament.entries import entering
from tournament.jobs import leases
from tournament.jobs.celery import app
from tournament.launching import launcher
from tournament.lifecycle import phases
from tournament.lifecycle.scheduler import tick
from tournament.money import ledger
from tournament.money.balances import balance
from tournament.money.models import Account, Reconciliation
from tournament.nights import windows
from tournament.nights.briefings import OpenWindow
from tournament.nights.models import Window
from tournament.notices.models import Mail, Post
from tournament.practice.models import Sparring
from tournament.providers.models import ProviderLine
from tournament.seasons.models import Fixture
from tournament.spending.models import ModelCall
from tournament.tables.launch_terms import LaunchTerms
from tournament.tables.models import Phase

AGENTS = ("Zoë", "Otto", "Pia")
TASKS = {
    Folding: tasks.fold,
    Planning: tasks.plan,
    Answer: tasks.answer,
    Rehearsal: tasks.rehearse,
    PostMortem: tasks.post_mortem,
    Sparring: tasks.spar,
    Window: tasks.play_window,
    Reconciliation: tasks.reconcile,
    CupStep: tasks.step_cup,
    Fixture: tasks.open_fixture,
    Mail: tasks.post,
    Post: tasks.post_news,
}
SHORT = {"multipliers": [1, 2], "talk_windows": 1, "huddle_windows": 1}
BRIEF = {"multipliers": [1], "talk_windows": 1, "huddle_windows": 1}


def person(name):
    user = User.objects.create_user(name, f"{name}@example.com", "a long password")
    ledger.open_wallet(user)
    return user


def verified(user):
    EmailAddress.objects.get_or_create(user=user, email=user.email, verified=True, primary=True)
    return user


def launch(organizer, **plan):
    return launcher.launch(organizer, LaunchTerms(**{"name": "The Cup"} | plan))


def enter(coach, table, name="Zoë", temperament="Saint", **more):
    return entering.enter(coach, table.pk, name=name, temperament=temperament, **more)


def started(organizer, *coaches, seats=5, options=SHORT, **plan):
    """A short tournament on its first day, with no email of its start left to send."""
    plan |= {"seats": seats, "options": options, "house_seats": seats - len(coaches)}
    table = launch(organizer, **plan)
    for coach, name in zip(coaches, AGENTS, strict=False):
        enter(coach, table, name)
    Mail.objects.filter(seat__tournament=table, occasion="started").delete()
    return fresh(table)


def on_model(organizer, *coaches, **plan):
    return started(organizer, *coaches, model="test-model", **plan)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def seat_of(coach, table):
    return table.seats.get(coach=coach)


def dusk(table):
    table = fresh(table)
    for seat in table.seats.coached():
        # The day doesn't wait for the coach of an agent that is resting.
        if fresh(table).phase != "night":
            phases.set_ready(seat.coach, table.pk, night=table.night, ready=True)
    return fresh(table)


def open_jobs(job_type=Window):
    return job_type.objects.filter(done_at=None, held_until__lte=timezone.now()).order_by("pk")


def work(*job_types):
    """Run every job that can be run now, and those that follow from them."""
    for job_type in job_types or TASKS:
        while job := open_jobs(job_type).first():
            TASKS[job_type].run(job.pk)


def dawn_emails(table):
    """Play a night but for its emails, and give what sends them all in one task."""
    dusk(table)
    work(*(job_type for job_type in TASKS if job_type is not Mail))
    return partial(tasks.post.run, *(one.pk for one in open_jobs(Mail).filter(occasion="dawn")))


def say(coach, table, text):
    """Send a message, and let the agent deal with it."""
    message = chat.send_message(coach, table.pk, text)
    work()
    return fresh(message)


def play_night(table):
    dusk(table)
    work()
    return fresh(table)


def play_out(table):
    while (table := fresh(table)).phase == Phase.DAY or open_jobs().exists():
        if table.phase == Phase.DAY:
            dusk(table)
        work()
    return table


def finished(organizer, *coaches, **plan):
    return play_out(started(organizer, *coaches, options=BRIEF, **plan))


def last_window(table):
    """Play a table of one night but for its last window, and give what plays that."""
    dusk(table)
    while not (window := open_jobs().get(tournament=table)).ends_night:
        tasks.play_window.run(window.pk)
    return partial(tasks.play_window.run, window.pk)


def play_open_window(table):
    tasks.play_window.run(open_jobs().get(tournament=table).pk)


def move_bots(table, *, but=()):
    """Leave the open window as a worker would that stopped before these seats had moved."""
    with leases.claim(Window.objects.all(), open_jobs().get(tournament=table).pk) as window:
        playing = OpenWindow(window)
        for seat in playing.to_move:
            if seat.temperament and seat.name not in but:
                reply = find_bot(table.game_name, seat.temperament).decide(playing.briefing(seat))
                windows.store_move(playing, seat, reply, None)
        leases.release(window, held_until=timezone.now())


def wait(clock, delta):
    clock.shift(delta)
    tick()
    work()


@contextmanager
def skipping_holds(clock):
    """With the clock stopped, a call that the throttle holds back would wait for ever."""
    over = threading.Event()

    def skip():
        while not over.wait(0.02):
            if ModelCall.objects.queued().exists() and not ModelCall.objects.in_the_air().exists():
                for line in ProviderLine.objects.all():
                    if left := codec.load(Throttle, line.throttle).hold(timezone.now().timestamp()):
                        clock.shift(left + 0.001)
        connection.close()

    with ThreadPoolExecutor(1) as pool:
        skipping = pool.submit(skip)
        try:
            yield
        finally:
            over.set()
    skipping.result()


def sent_tasks(*queues):
    """Empty the real broker's queues, and say what was in them."""
    sent = []
    for name in queues or ("main", "coaching"):
        with app.connection() as connection, connection.SimpleQueue(name) as queue:
            while queue.qsize():
                message = queue.get_nowait()
                sent.append((message.headers["task"], *message.payload[0]))
                message.ack()
    return sent


def balances():
    """By kind of account, or by its owner's name."""
    held = {}
    for account in Account.objects.all():
        name = account.owner.username if account.owner else account.kind
        held[name] = held.get(name, 0) + balance(account)
    return held
