"""Exporting a coach's data, and closing their account."""

import json

import pytest
from django.apps import apps
from django.core import serializers

from arena.record import Record
from arena.recount import recount
from tests.tournament.api.callers import API, at, caller
from tests.tournament.clubs.making import club_of
from tests.tournament.money.test_real_money import cash_table
from tests.tournament.playing import (
    BRIEF,
    balances,
    enter,
    fresh,
    launch,
    on_model,
    play_out,
    say,
    verified,
)
from tests.tournament.saved_agents.making import marlowe
from tests.tournament.web.pages import as_, button_of, push, url, words
from tournament.accounts import own_data
from tournament.accounts.models import User
from tournament.api.models import IdempotencyKey
from tournament.common.errors import Refusal
from tournament.entries import entering
from tournament.money.audit import audit
from tournament.organizing import bookkeeping
from tournament.web.models import Submission


@pytest.fixture
def table(provider, organizer, coach, rival):
    coach.username, coach.email = "marguerite", "daisy@example.com"
    coach.save()
    marlowe(verified(coach))
    club_of(organizer, coach)
    table = on_model(organizer, coach, rival, options=BRIEF)
    say(coach, table, "Is my zebra safe?")
    say(rival, table, "Is my walrus safe?")
    return play_out(table)


def test_an_export_has_what_the_coach_wrote_and_nothing_of_anothers(table, coach):
    download = as_(coach).get("/home/export.json")
    data = json.loads(download.getvalue())

    assert data["account"]["email"] == "daisy@example.com"
    assert [one["text"] for one in data["messages"]] == ["Is my zebra safe?"]
    assert (data["agents"][0]["name"], data["clubs"][0]["role"]) == ("Marlowe", "member")
    assert sum(line["cents"] for line in data["statement"]) == balances()["marguerite"]
    assert not any(word in str(data) for word in ("walrus", "rival@", coach.password))
    assert caller(coach).get(f"{API}/me/export/").json()["export"].keys() == data.keys()


def test_closing_erases_the_person_and_keeps_the_books_and_the_record(table, coach):
    client, script, totals = as_(coach), caller(coach), audit().totals
    here = "/home/close/"
    push(client, button_of(client.get(here), "Close"), here, username=" Marguerite ")

    everything = "".join(
        serializers.serialize("json", model._base_manager.all()) for model in apps.get_models()
    )
    assert "walrus" in everything
    assert [word for word in ("marguerite", "daisy", "zebra", "Dry.") if word in everything] == []
    assert (audit().faults, audit().totals) == ([], totals)
    recount(Record.model_validate(as_(None).get(at(table, "record/")).json()))
    assert "former coach" in words(as_(None).get(url(table)))
    assert (client.get("/home/").status_code, script.get(f"{API}/me/").status_code) == (302, 401)


def test_an_account_stays_while_it_has_a_seat_or_is_owed_money(organizer, coach):
    table = cash_table(organizer)
    seat = enter(verified(coach), table, invitation=table.invitation)
    bookkeeping.record_payment(organizer, table.pk, seat.payment.pk, reference="in")
    for user, cause in ((coach, "have a seat"), (organizer, "have launched")):
        with pytest.raises(Refusal, match=cause):
            own_data.close_account(user, username=user.username)
    entering.withdraw(coach, table.pk)
    with pytest.raises(Refusal, match="money is owed"):
        own_data.close_account(coach, username="coach")
    with pytest.raises(Refusal, match="Type your username"):
        own_data.close_account(coach, username="yes")
    assert fresh(coach).is_active


def test_closing_erases_the_replies_that_were_kept_for_a_repeated_request(organizer):
    as_(None).post(
        "/accounts/signup/",
        {"username": "marguerite", "email": "daisy@example.com", "csrfmiddlewaretoken": "x"}
        | dict.fromkeys(("password1", "password2"), "a long password"),
    )
    coach, table = User.objects.get(username="marguerite"), launch(organizer)
    entry = {"name": "Zoë", "temperament": "Saint"}
    caller(coach).post(at(table, "seat/"), entry, headers={"Idempotency-Key": "first"})
    entering.withdraw(coach, table.pk)
    assert (Submission.objects.count(), IdempotencyKey.objects.count()) == (1, 1)

    own_data.close_account(coach, username="marguerite")

    assert (Submission.objects.count(), IdempotencyKey.objects.count()) == (0, 0)
