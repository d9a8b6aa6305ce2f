"""Celery's tasks. Each takes ids and can safely run twice."""

from tournament.coaching import chat, folding, plans, post_mortems, rehearsals
from tournament.coaching.models import Answer, Folding, Planning, PostMortem, Rehearsal
from tournament.cups import heats
from tournament.cups.models import CupStep
from tournament.entries import reconciliation
from tournament.jobs.celery import app
from tournament.lifecycle import phases
from tournament.money.models import Reconciliation
from tournament.nights import runner
from tournament.nights.models import Window
from tournament.notices import mail, posts
from tournament.notices.models import Mail, Post
from tournament.practice import sparring
from tournament.practice.models import Sparring
from tournament.seasons import schedule
from tournament.seasons.models import Fixture


@app.task(name=Window.task_name)
def play_window(window_id: int) -> None:
    runner.play_window(window_id, finish=phases.finish_window)


@app.task(name=Answer.task_name)
def answer(answer_id: int) -> None:
    chat.write_answer(answer_id)


@app.task(name=Folding.task_name)
def fold(folding_id: int) -> None:
    folding.fold_messages(folding_id)


@app.task(name=Planning.task_name)
def plan(planning_id: int) -> None:
    plans.update_plan(planning_id)


@app.task(name=Rehearsal.task_name)
def rehearse(rehearsal_id: int) -> None:
    rehearsals.play_rehearsal_window(rehearsal_id)


@app.task(name=PostMortem.task_name)
def post_mortem(post_mortem_id: int) -> None:
    post_mortems.write_post_mortem(post_mortem_id)


@app.task(name=Sparring.task_name)
def spar(sparring_id: int) -> None:
    sparring.play_sparring(sparring_id)


@app.task(name=Mail.task_name)
def post(*mail_ids: int) -> None:
    mail.send_emails(*mail_ids)


@app.task(name=Reconciliation.task_name)
def reconcile(reconciliation_id: int) -> None:
    reconciliation.reconcile(reconciliation_id)


@app.task(name=Post.task_name)
def post_news(post_id: int) -> None:
    posts.send_post(post_id)


@app.task(name=CupStep.task_name)
def step_cup(step_id: int) -> None:
    heats.step_cup(step_id)


@app.task(name=Fixture.task_name)
def open_fixture(fixture_id: int) -> None:
    schedule.open_fixture(fixture_id)
