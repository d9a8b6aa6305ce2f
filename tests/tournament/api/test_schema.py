"""Schemathesis, against every operation. Each request is rolled back, so all meet the same site."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

import pytest
import schemathesis
from allauth.account.models import EmailAddress
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, seed
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from agents.llm.prices import Price
from arena import codec
from arena.red_lines import RedLine
from tests.tournament.api.callers import API
from tests.tournament.clubs.making import club_of, cup_of, play_heats, season_at
from tests.tournament.playing import (
    dusk,
    enter,
    launch,
    on_model,
    person,
    play_night,
    play_out,
    say,
    seat_of,
    started,
    work,
)
from tests.tournament.programs.playing import open_table
from tests.tournament.saved_agents.making import marlowe
from tournament.accounts import tokens
from tournament.clubs import management
from tournament.clubs.api import Joining
from tournament.clubs.models import Club
from tournament.coaching import character, chat, red_lines, rehearsals
from tournament.coaching.models import Message, Order
from tournament.coaching.orders import SET_ASIDE
from tournament.entries import entering
from tournament.money.models import Payment
from tournament.organizing import bookkeeping, controls
from tournament.organizing.moderation import public_messages
from tournament.practice import sparring
from tournament.ratings.models import Rating
from tournament.saved_agents import editing

pytestmark = pytest.mark.slow

SEED = 1
EXAMPLES_WITH_A_BODY, EXAMPLES_WITHOUT = 12, 3
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
PLAN = {"name": "The Cup", "model": "test-model", "price": {"input": "1", "output": "2"}}
PRICE = Price(input=Decimal(1), cached_input=Decimal(1), output=Decimal(2))
CASH = {"how_to_pay": "At the bar."}
LINE = {"kind": "shun", "player": "Otto"}
# The sample for closing an account names this one, so that trying it closes nobody else's.
LEAVER = "not-mine"
# Beside each operation's own sample, these reach further into the site.
RICHER = {"POST tournaments/": PLAN, "POST quotes/": PLAN, "POST seat/red-lines/": LINE}


class Site(NamedTuple):
    # For each table, the ids of real things at it.
    places: list[dict]
    headers: dict[str, dict]


@pytest.fixture
def site(provider, organizer, coach, rival, settings):
    settings.REQUESTS_A_MINUTE = settings.WAITING_PROGRAMS = 0
    headers = {"stranger": {}}
    for user in (organizer, coach, rival, person(LEAVER)):
        EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
        headers[user.username] = {"Authorization": f"Bearer {tokens.issue(user, name='tests')}"}

    def coached():
        table = on_model(organizer, coach, rival, fee_cents=100, price=PRICE)
        character.set_sharing(coach, table.pk, shares_thoughts=True, shares_coaching=True)
        say(coach, table, "Keep your word.")
        say(coach, table, "Trust Pia.")
        Order.objects.filter(text="Trust Pia.").update(state=SET_ASIDE[0])
        red_lines.draw(coach, table.pk, **LINE)
        red_lines.draw(coach, table.pk, kind="honor", player="")
        rehearsals.rehearse(coach, table.pk)
        work()
        Message.objects.update(offered_lines=[codec.dump(RedLine("keep_promises"))])
        return play_night(table)

    others = _ids_of_an_agent(coach) | _ids_of_a_club(organizer, coach)
    tables = [coached(), play_out(coached()), started(organizer, coach, fee_cents=100)]
    tables += [waiting := launch(organizer, fee_cents=100), cancelled := launch(organizer)]
    enter(coach, waiting)
    tables.append(unread := on_model(organizer, coach, fee_cents=100, price=PRICE))
    chat.send_message(coach, unread.pk, "Be bold.")
    controls.cancel(organizer, cancelled.pk)

    tables.append(cash := launch(organizer, payment_method="cash", open_to_all=True, **CASH))
    enter(rival, cash, "Otto")
    bookkeeping.record_payment(organizer, cash.pk, Payment.objects.get().pk, reference="B-0")
    entering.withdraw(rival, cash.pk)
    enter(coach, cash)
    tables.append(dusk(started(organizer, coach, fee_cents=100)))
    tables.append(
        with_a_program := dusk(open_table(organizer, coach, move_time=timedelta(hours=1))[0])
    )
    places = [_ids_at(table, coach) for table in tables] + [_ids_to_reverse(organizer, rival)]
    places[0] |= others | {"turn": with_a_program.windows.get().pk}

    signals.request_started.disconnect(close_old_connections)
    signals.request_finished.disconnect(close_old_connections)
    yield Site(places, headers)
    signals.request_started.connect(close_old_connections)
    signals.request_finished.connect(close_old_connections)


def _ids_of_an_agent(coach):
    agent = marlowe(coach, "Quill")
    editing.change_agent(coach, agent.pk, persona="Warm.")
    sparred = sparring.spar_agent(coach, agent.pk, game="pact")
    work()
    return {"agent_id": agent.pk, "sparring_id": sparred.pk}


def _ids_of_a_club(organizer, coach):
    club = club_of(organizer, coach, person("mallory"), banned := person("banned"))
    Club.objects.update(invitation=Joining.sample["invitation"])
    management.ban(organizer, club.pk, username=banned.username)
    rows = {
        "club_id": club,
        "member_id": club.members.get(user=coach),
        "ban_id": club.bans.get(),
        "season_id": season_at(club),
        "tournament": launch(organizer, club=club.pk, starts_at=timezone.now() + timedelta(days=1)),
        "cup_id": play_heats(cup_of(organizer, 11, fee_cents=100)),
        # Nothing more happens at the club, so nothing is posted.
        "hook_id": club.hooks.create(kind="slack", url="http://127.0.0.1:1/"),
    }
    return {name: row.pk for name, row in rows.items()}


def _ids_to_reverse(organizer, coach):
    table = launch(organizer, payment_method="cash", open_to_all=True, **CASH)

    def pay():
        enter(coach, table, "Otto")
        due = Payment.objects.get(seat__tournament=table, paid_at=None)
        bookkeeping.record_payment(organizer, table.pk, due.pk, reference=f"B-{due.pk}")
        return due

    pay()
    entering.withdraw(coach, table.pk)
    refund = table.payouts.get()
    bookkeeping.record_payout(organizer, table.pk, refund.pk, reference="R-1")
    bookkeeping.add_to_pot(organizer, table.pk, sponsor="The Mill", cents=100, reference="S-1")
    rows = {"payment_id": pay(), "payout_id": refund, "top_up_id": table.sponsorships.get()}
    return {"table_id": table.pk} | {name: row.pk for name, row in rows.items()}


def _ids_at(table, coach):
    seats = list(table.seats.all())
    rows = {
        "token_id": coach.tokens.first(),
        "payment_id": Payment.objects.filter(seat__tournament=table, paid_at=None).first(),
        "house_id": Rating.objects.filter(coach=None).first(),
        "payout_id": table.payouts.first(),
    }
    ids = {"table_id": table.pk, "step": 1, "game": table.game_name, "username": "coach"}
    if any(seat.coach == coach for seat in seats):
        seat = seat_of(coach, table)
        ids["number"] = seats.index(seat) + 1
        rows |= {
            "seat_id": seat,
            "message_id": seat.messages.first(),
            "order_id": seat.orders.first(),
            "rehearsal_id": seat.rehearsals.first(),
        }
    if said := public_messages(table):
        ids["digest"] = said[0].digest
    return ids | {name: row.pk for name, row in rows.items() if row}


def _name(operation):
    path = operation.path.removeprefix(f"{API}/").removeprefix("tournaments/{table_id}/")
    return f"{operation.method.upper()} {path}"


def _sample(operation):
    """The body that the API's page offers."""
    content = operation.definition.raw["requestBody"]["content"]
    return content["application/json"]["examples"]["Sample"]["value"]


def _send(case, headers):
    with transaction.atomic():
        # The in-process client asks for gzip, and then can't unpack it.
        response = case.call(headers=headers | {"Accept-Encoding": "identity"})
        transaction.set_rollback(True)
    case.validate_response(response, checks=CHECKS)
    return response.status_code


def _walk(operation, site):
    """Send the sample to each table, and give the ids and callers with which it worked."""
    names = [parameter.name for parameter in operation.path_parameters]
    body = {"body": dict(_sample(operation))} if operation.body else {}
    if _name(operation) == "POST seasons/":
        body["body"] |= {"tournament": site.places[0]["tournament"]}
    if _name(operation) == "POST seat/turn/":
        body["body"] |= {"turn": site.places[0]["turn"]}
    if operation.path.endswith("/compare/"):
        body["query"] = {"old": 1, "new": 2}
    callers = ("organizer",) if "/console/" in operation.path else ("coach", "organizer")
    callers = (LEAVER,) if _name(operation) == "POST me/close/" else callers
    worked = []
    for place in site.places if "table_id" in names else site.places[:1]:
        ids = {name: place.get(name, 1) for name in names}
        for who in callers:
            if _send(operation.Case(path_parameters=ids, **body), site.headers[who]) < 300:
                worked.append((ids, who))
                break
    return worked


def _fuzz(operation, site, worked, statuses):
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @seed(SEED)
    @hypothesis_settings(
        max_examples=EXAMPLES_WITH_A_BODY if operation.body else EXAMPLES_WITHOUT,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.sampled_from(worked), st.randoms(use_true_random=True))
    def fuzz(case, known, chance):
        ids, who = known
        # A made-up id or caller is turned away at the door, so most requests get real ones.
        real = {name: value for name, value in ids.items() if chance.random() < 0.85}
        case.path_parameters = (case.path_parameters or {}) | real
        # Likewise, one odd field in a sound body gets further than a body full of them.
        if isinstance(case.body, dict) and case.body and chance.random() < 0.5:
            sound = RICHER.get(_name(operation)) or _sample(operation)
            case.body = sound | dict([chance.choice(list(case.body.items()))])
        if chance.random() < 0.1:
            who = chance.choice(list(site.headers))
        statuses[_send(case, site.headers[who])] += 1

    fuzz()


def test_each_sample_works_and_no_request_brings_a_crash_or_a_reply_outside_the_schema(site):
    schema = schemathesis.openapi.from_wsgi(f"{API}/schema/", get_wsgi_application())
    schema.config.generation.update(with_security_parameters=False)
    operations = [result.ok() for result in schema.get_all_operations()]
    worked = {operation.label: _walk(operation, site) for operation in operations}
    assert not (unreached := [label for label, ways in worked.items() if not ways]), unreached

    statuses = Counter()
    for operation in operations:
        _fuzz(operation, site, worked[operation.label], statuses)

    print(len(operations), "operations:", statuses)
    assert statuses.keys() >= {200, 201, 204, 400, 404}
