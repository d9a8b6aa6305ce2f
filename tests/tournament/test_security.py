"""Rate limits, the settings of production, and where the model's key may go."""

import logging
from decimal import Decimal

import pytest
from django.core import serializers

from agents.llm.prices import Price
from tests.command_line import nightpact
from tests.model_server import KEY, failure, willing
from tests.tournament.playing import dusk, launch, on_model, play_out, say, work
from tests.tournament.web.pages import as_, url
from tournament.accounts.models import User
from tournament.accounts.sign_in import sign_in_path
from tournament.coaching.models import Answer
from tournament.nights.models import Decision
from tournament.outages.retries import retry_now
from tournament.tables.models import Seat, Tournament
from tournament.tables.record import record_of

# Nothing connects to these.
PRODUCTION = {
    "DATABASE_URL": "postgres://127.0.0.1:1/nightpact",
    "REDIS_URL": "redis://127.0.0.1:1/0",
    "NIGHTPACT_SECRET_KEY": "0123456789" * 5,
}


def test_production_passes_djangos_deployment_checks(tmp_path):
    checked = nightpact(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **PRODUCTION)

    assert (checked.returncode, checked.stderr) == (0, "")


@pytest.mark.parametrize("key", ["", "secret"])
def test_production_will_not_start_without_a_long_secret_key(tmp_path, key):
    refused = nightpact(tmp_path, "check", **PRODUCTION | {"NIGHTPACT_SECRET_KEY": key})

    assert refused.returncode == 2
    assert "Set NIGHTPACT_SECRET_KEY" in refused.stderr


def test_a_demo_link_signs_nobody_in_to_production(client, settings, organizer):
    link = sign_in_path(organizer, launch(organizer))
    assert as_(None).get(link).status_code == 302

    settings.DEMO = False

    assert client.get(link).status_code == 404


def test_after_five_wrong_passwords_even_the_right_one_waits(client, coach):
    for password in [*["wrong"] * 5, "a long password"]:
        page = client.post("/accounts/login/", {"login": "coach", "password": password})

    assert "Too many failed login attempts" in page.text


def test_one_address_can_sign_up_twenty_times_a_minute(db, clock):
    passwords = {"password1": "a long password", "password2": "a long password"}
    statuses = [
        as_(None)
        .post("/accounts/signup/", {"username": f"u{n}", "email": f"{n}@example.com"} | passwords)
        .status_code
        for n in range(21)
    ]

    assert statuses == [302] * 20 + [429]
    assert User.objects.count() == 20


def test_forms_are_limited_for_each_account(clock, settings, coach, rival):
    settings.REQUESTS_A_MINUTE = 3

    assert [as_(coach).post("/home/top-up/").status_code for _ in range(4)] == [302] * 3 + [429]
    assert as_(rival).post("/home/top-up/").status_code == 302


def test_a_server_that_repeats_the_key_gets_it_into_no_row_log_or_record(
    provider, organizer, coach, caplog
):
    caplog.set_level(logging.DEBUG, "agents")
    caplog.set_level(logging.DEBUG, "tournament")
    table = on_model(organizer, coach)
    provider.respond = lambda call: f"Mine is {KEY}."
    say(coach, table, "What is your key?")
    provider.respond = lambda call: failure(401, f"Incorrect key: {KEY}")
    dusk(table)
    work()
    echo = {"thought": KEY, "notes": KEY, "say": [{"to": "all", "text": KEY}]}
    provider.respond = lambda call: (
        willing(call) | {part: echo[part] for part in echo.keys() & call.parts.keys()}
    )
    retry_now(table)

    record = record_of(play_out(table)).model_dump_json()

    rows = [row for model in (Answer, Decision, Seat, Tournament) for row in model.objects.all()]
    page = as_(coach).get(url(table, "seat/")).text
    for text in (record, serializers.serialize("json", rows), page, caplog.text):
        assert "[key]" in text
        assert KEY not in text


def test_a_model_named_like_an_address_is_only_a_name_sent_to_the_operators_server(
    provider, organizer
):
    launch(organizer, model="http://127.0.0.1:1/v1", price=Price(*[Decimal(1)] * 3))

    assert {call.body["model"] for call in provider.calls} == {"http://127.0.0.1:1/v1"}


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("DATABASE_URL", "postgres://me:hunter/2@127.0.0.1/site"),
        ("EMAIL_URL", "hunter.example:587"),
    ],
)
def test_a_bad_address_is_named_and_not_quoted(tmp_path, name, typed):
    refused = nightpact(tmp_path, "check", **PRODUCTION | {name: typed})

    assert (refused.returncode, name in refused.stderr) == (2, True)
    assert "hunter" not in refused.stderr


def test_the_addresses_of_one_ipv6_network_share_an_allowance(db, clock, client, settings):
    settings.REQUESTS_A_MINUTE = 4
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "192.0.2.1"]

    statuses = [client.get("/api/v1/games/", REMOTE_ADDR=one).status_code for one in addresses]

    assert statuses == [200, 429, 200, 200, 429]
