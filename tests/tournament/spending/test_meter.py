"""Counting, quoting and capping what the model costs."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest
from django.db.models import Sum

from agents.llm.prices import CENT, Price
from nightpact.formats.dollars import fine_dollars
from tests.model_server import completion, failure, willing
from tests.tournament.playing import (
    dusk,
    enter,
    fresh,
    launch,
    on_model,
    person,
    play_night,
    play_out,
    say,
    seat_of,
    work,
)
from tournament.coaching.orders import standing_texts
from tournament.coaching.rehearsals import rehearse
from tournament.common.errors import Refusal
from tournament.launching import launcher
from tournament.nights.models import Decision
from tournament.spending.costs import shown_spending, spending_of
from tournament.spending.models import ModelCall
from tournament.tables.launch_terms import LaunchTerms
from tournament.tables.models import Phase, Tournament

PRICE = Price(Decimal(2), Decimal(1), Decimal(10))


def billed(call, reply, finish="stop", **usage):
    """By default for all that the call could use."""
    sent = len(call.text.encode()) + len(json.dumps(call.schema, ensure_ascii=False).encode())
    most = {"prompt_tokens": sent, "completion_tokens": call.body["max_completion_tokens"]}
    return completion(reply if isinstance(reply, str) else json.dumps(reply), finish, most | usage)


def spent(**where):
    return ModelCall.objects.filter(**where).aggregate(cost=Sum("cost", default=0))["cost"]


def quote(**plan):
    return launcher.quote(LaunchTerms(name="Cup", model="test-model", **plan))


def test_each_call_seat_and_table_is_metered_at_the_organizers_price(
    provider, organizer, coach, rival
):
    usage = {"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 40}}
    provider.respond = lambda call: billed(call, willing(call), completion_tokens=7, **usage)

    table = play_night(on_model(organizer, coach, rival, price=PRICE))

    total, seats, _ = spending_of(table.budget)
    assert {call.cost for call in ModelCall.objects.all()} == {60 * 2 + 40 * 1 + 7 * 10}
    assert [(seat.name, own.calls, own.cost) for seat, own in seats] == [
        ("Zoë", 3, 690),
        ("Otto", 3, 690),
    ]
    assert (total.calls, total.input_tokens, total.cost) == (9, 900, 9 * 230)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (failure(401), "OPENAI_API_KEY"),
        (failure(404), "model's name"),
        (failure(400, "json_schema is unsupported"), "NIGHTPACT_REPLY_FORMAT=json_object"),
        ("Hello! How can I help?", "reply format"),
        (completion(None, finish="length"), "NIGHTPACT_REPLY_TOKENS"),
    ],
)
def test_a_table_whose_test_call_fails_is_not_launched(provider, organizer, reply, advice):
    provider.respond = lambda call: reply

    with pytest.raises(Refusal, match=advice):
        launch(organizer, model="another-model", price=PRICE)

    assert {call.body["model"] for call in provider.calls} == {"another-model"}
    assert not Tournament.objects.exists()


@pytest.mark.parametrize("plan", [{}, {"house": "model", "house_seats": 9}, {"seats": 20}])
@pytest.mark.parametrize("level", ["least", "worst"])
def test_all_the_shares_together_are_within_the_cap(provider, plan, level):
    cap = getattr(quote(**plan), level)

    cost = quote(**plan, cap=cap)

    seats = plan.get("seats", 10)
    coaches = seats - plan.get("house_seats", 0)
    # As many again are kept for entrants who leave, if any can wait for the start.
    coaches += coaches if coaches > 1 else 0
    shared = seats * cost.lines[0].night_share + coaches * (cost.chat_share + cost.rehearsal_share)
    assert cost.expected < cost.least <= cost.cap <= cost.worst
    # The rest is kept for the test calls.
    assert 0.96 * cap < shared < cap


def test_the_docs_give_the_figures_of_a_standard_table(provider):
    page = (Path(__file__).parents[3] / "docs/reference/costs.md").read_text()

    cost = quote()

    figures = [fine_dollars(figure) for figure in (cost.expected, cost.talkative, cost.worst)]
    assert re.findall(r"\| (\$[\d.]+) \|$", page, re.MULTILINE) == figures


def test_a_cap_that_cannot_see_the_table_through_is_refused(provider):
    with pytest.raises(Refusal, match="the cap must be from"):
        quote(cap=quote().least - CENT)


def test_a_free_model_needs_no_cap(provider, organizer, coach):
    table = play_out(on_model(organizer, coach, price=Price(*[Decimal(0)] * 3)))

    assert (table.phase, table.budget.cap, spent()) == (Phase.FINISHED, 0, 0)


@pytest.mark.parametrize("room_needed", [3_000, 6_000, 100_000])
def test_a_coach_who_runs_up_every_cost_neither_passes_the_cap_nor_pauses_the_table(
    provider, organizer, coach, rival, room_needed
):
    def wasteful(call):
        if call.is_move and "at length" in call.text:
            roomy = call.body["max_completion_tokens"] >= room_needed
            return billed(call, "No move.", "stop" if roomy else "length")
        return billed(call, willing(call))

    table = on_model(
        organizer, coach, rival, price=Price(Decimal("0.1"), Decimal("0.1"), Decimal(10))
    )
    provider.respond = wasteful
    while say(coach, table, "Think it all over at length. " * 250).answer.text:
        pass
    rehearse(coach, table.pk)
    work()

    table = play_out(table)

    budget = table.budget
    assert table.phase == Phase.FINISHED
    assert Decision.objects.filter(seat__coach=coach).exclude(default="", withheld="").exists()
    assert not Decision.objects.filter(seat__coach=rival).exclude(default="", squeeze="").exists()
    own = spent(purpose="night", seat__coach=coach, outcome="answered")
    assert own <= budget.tariff.night_share
    assert spent(purpose="chat") <= budget.chat_share
    assert spent(purpose="rehearsal") <= budget.rehearsal_share
    assert spent() <= budget.cap


def test_past_the_chat_share_messages_still_count_and_the_nights_and_rivals_lose_nothing(
    provider, organizer, coach, rival
):
    table = on_model(organizer, coach, rival)
    budget = table.budget
    ModelCall.objects.create(
        budget=budget, seat=seat_of(coach, table), purpose="chat", cost=budget.chat_share
    )
    provider.calls.clear()

    message = say(coach, table, "Well? Betray Otto.")

    assert (message.answer.silence, provider.calls) == ("budget", [])
    assert standing_texts(seat_of(coach, table)) == ("Well? Betray Otto.",)
    assert say(rival, table, "Hello?").answer.text
    assert play_night(table).night == 2
    assert not Decision.objects.exclude(default="").exists()


def test_a_call_that_never_comes_back_is_paid_for_in_full_and_a_refused_one_is_free(
    provider, settings, organizer, coach
):
    table = dusk(on_model(organizer, coach, price=PRICE))
    settings.PROVIDERS = provider.providers(model_timeout=0.5)
    provider.respond = lambda call: (
        failure(503) if call.is_probe else provider.closing.wait() and {}
    )

    work()

    lost, refused = seat_of(coach, table).calls.order_by("pk")
    assert (lost.outcome, refused.outcome, refused.cost) == ("lost", "failed", 0)
    assert lost.cost > 3_000 * PRICE.output


def test_calls_lost_in_an_outage_leave_a_seat_its_retries(provider, organizer, coach, rival):
    table = on_model(organizer, coach, rival)
    budget, seat = table.budget, seat_of(coach, table)
    ModelCall.objects.create(
        budget=budget, seat=seat, purpose="night", outcome="lost", cost=budget.tariff.night_share
    )
    provider.script("Not a move.", "Nor this.", to="Zoë")

    play_night(table)

    assert seat.decisions.earliest("pk").default == "unreadable"


def test_beside_programs_the_total_of_a_game_of_hidden_roles_is_kept_back(provider, organizer):
    table = launch(organizer, game="boreal", seats=6, model="test-model", allows_programs=True)
    for name in ("Ada", "Bram", "Cleo", "Dov", "Esme", "Flo"):
        enter(person(name.lower()), table, name, program=name != "Ada")

    shown = shown_spending(fresh(table).budget)

    assert shown.total is None
    assert [spending for _, spending in shown.models] == [None]
