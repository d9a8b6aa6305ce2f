"""Nobody spends what is another's: in a series, before the start, and at the cap."""

import re
from datetime import timedelta

import pytest
from django.db.models import Sum
from django.utils import timezone

from agents.llm.prices import CENT
from nightpact.formats.dollars import fine_dollars, parse_cents
from tests.model_server import willing
from tests.tournament.api.callers import at, caller
from tests.tournament.clubs.making import club_of
from tests.tournament.launching.test_launch_page import press
from tests.tournament.playing import (
    BRIEF,
    SHORT,
    dusk,
    enter,
    fresh,
    launch,
    on_model,
    person,
    play_out,
    say,
    seat_of,
    wait,
    work,
)
from tests.tournament.spending.test_meter import PRICE, billed, quote, spent
from tests.tournament.web.pages import as_, soup, url, words
from tournament.accounts.permissions import set_organizer
from tournament.coaching.rehearsals import rehearsals_left, rehearse
from tournament.common.errors import Refusal
from tournament.entries import entering
from tournament.nights.models import Decision
from tournament.notices.models import Mail
from tournament.organizing import controls
from tournament.spending.models import Budget, ModelCall
from tournament.tables.models import Phase, Series, Tournament

SOLO = {"seats": 5, "house_seats": 4, "options": BRIEF, "repeats": True}
HOUR = timedelta(hours=1)


def newest():
    return Tournament.objects.latest("pk")


def use_up(seat, purpose, cost, outcome="answered"):
    where = {"budget_id": seat.tournament_id, "seat": seat, "model": seat.model}
    ModelCall.objects.create(**where, purpose=purpose, outcome=outcome, cost=cost)


def test_the_quoted_cap_covers_a_whole_series_which_waits_until_a_table_ends(
    provider, organizer, mailoutbox
):
    quoted = quote(**SOLO)
    first = launch(organizer, model="test-model", **SOLO)

    while newest().phase == Phase.OPEN:
        enter(person(f"coach{newest().pk}"), newest())

    assert Budget.objects.count() == quoted.tables_at_once == 5
    assert Budget.objects.aggregate(caps=Sum("cap"))["caps"] == quoted.cap
    assert "The next opens when one ends" in words(as_(organizer).get(url(newest(), "console/")))

    # The first paid for the test calls, so it leaves a little less than a table's cap.
    for table in (first, first.sequel):
        controls.cancel(organizer, table.pk)
    work(Mail)
    assert (newest().name, newest().phase, newest().deadline) == ("The Cup, table 6", "open", None)
    assert not [mail for mail in mailoutbox if mail.to == [organizer.email]]


def test_a_cap_for_one_table_repeats_on_what_is_left_until_that_is_too_little(
    provider, organizer, coach, mailoutbox
):
    quoted = quote(**SOLO)
    first = launch(organizer, model="test-model", cap=quoted.talkative, **SOLO)
    enter(coach, first)
    assert newest() == first

    play_out(first)
    second = newest()
    assert second.budget.cap == quoted.talkative - spent()
    assert second.budget.tariff.night_share < first.budget.tariff.night_share

    use_up(enter(coach, second), "night", second.budget.cap - quoted.least + 1)
    controls.cancel(organizer, second.pk)
    work(Mail)
    assert (newest(), Series.objects.get().is_waiting) == (second, False)
    (letter,) = (mail for mail in mailoutbox if mail.to == [organizer.email])
    assert f"no room for another under the {fine_dollars(quoted.talkative)} cap" in letter.body


@pytest.mark.parametrize(("then", "tables"), [("", 2), ("stop", 1), ("start", 1)])
def test_a_series_waits_until_its_set_start_or_until_it_is_stopped(
    clock, provider, organizer, coach, then, tables
):
    start, cap = timezone.now() + HOUR, quote(**SOLO).talkative
    table = launch(organizer, model="test-model", cap=cap, starts_at=start, **SOLO)
    enter(coach, table)
    controls.start_now(organizer, table.pk)

    if then == "stop":
        controls.set_repeats(organizer, table.pk, repeats=False)
    clock.shift(2 * HOUR if then == "start" else HOUR / 2)
    controls.cancel(organizer, table.pk)

    assert (
        list(Tournament.objects.order_by("pk").values_list("deadline", flat=True))
        == [None, start][:tables]
    )


def test_the_launch_form_says_if_only_one_table_fits_at_a_time(provider, organizer):
    form = as_(organizer).get("/tournaments/new/")
    usual = press(organizer, form, name="Cup", repeats="on")
    cap = fine_dollars(usual.context["quote"].talkative)

    page = press(organizer, form, name="Cup", repeats="on", cap=cap)

    assert "only one at a time" in words(page, ".notice")
    assert "at a time" not in words(usual, ".notice, #quote")


def test_what_a_finished_table_did_not_spend_goes_to_later_ones(provider, organizer, coach):
    cap = quote(**SOLO).table_cap * 5 // 2
    table = launch(organizer, model="test-model", cap=cap, **SOLO)

    enter(coach, table)
    play_out(table)
    enter(coach, newest())
    enter(person("second"), newest())

    assert (Tournament.objects.count(), Series.objects.get().is_waiting) == (3, True)


def test_the_launch_form_shows_a_series_cap_before_anything_is_launched(provider, organizer):
    form = as_(organizer).get("/tournaments/new/")

    page = press(organizer, form, name="Cup", repeats="on")
    assert not Tournament.objects.exists()
    press(organizer, page)

    cap = fine_dollars(Series.objects.get().cap)
    assert f"never more than {cap} for it and all the tables" in words(page, ".notice")


def test_the_console_names_the_cap_that_repeating_brings_and_toggling_adds_nothing(
    provider, organizer
):
    table = launch(organizer, model="test-model")
    page = as_(organizer).get(url(table, "console/"))

    for repeats in (True, False, True):
        controls.set_repeats(organizer, table.pk, repeats=repeats)

    cap = caller(organizer).get(at(table, "console/")).json()["series_cap"]
    assert cap == 5 * table.budget.cap
    assert f"within {fine_dollars(cap)} for them all" in words(page, "#controls")


@pytest.mark.parametrize("was_waiting", [False, True])
def test_a_series_ends_when_its_launcher_may_no_longer_launch(
    provider, organizer, coach, mailoutbox, was_waiting
):
    cap = quote(**SOLO).talkative if was_waiting else None
    table = launch(organizer, model="test-model", cap=cap, **SOLO)
    if was_waiting:
        enter(coach, table)
    set_organizer(organizer, allowed=False)

    if was_waiting:
        controls.cancel(organizer, table.pk)
    else:
        enter(coach, table)
    work(Mail)

    assert (newest(), Series.objects.get().is_waiting) == (table, False)
    (letter,) = (mail for mail in mailoutbox if mail.to == [organizer.email])
    assert "can no longer launch" in letter.body


def test_filling_an_ended_series_again_tells_nobody_twice(organizer, coach, mailoutbox):
    table = launch(organizer, **SOLO, starts_at=timezone.now() + HOUR)
    set_organizer(organizer, allowed=False)

    for _ in range(3):
        entering.withdraw(coach, enter(coach, table).tournament_id)
    work(Mail)

    assert [mail.to for mail in mailoutbox].count([organizer.email]) == 1


def test_a_club_organizer_who_may_not_launch_cannot_make_a_table_repeat(organizer, rival):
    table = launch(organizer, club=club_of(organizer, organizers=[rival]).pk)

    with pytest.raises(Refusal, match="must be able to launch"):
        controls.set_repeats(rival, table.pk, repeats=True)
    assert not Series.objects.exists()


def test_a_coach_has_one_live_seat_in_a_series(organizer, coach):
    table = launch(organizer, **SOLO)
    enter(coach, table)

    with pytest.raises(Refusal, match="You have a seat at The Cup"):
        enter(coach, newest())
    assert not soup(as_(coach).get(url(newest(), "enter/"))).select("main form")
    assert not soup(as_(coach).get(url(newest()))).select("#to-enter")

    play_out(table)
    assert soup(as_(coach).get(url(newest()))).select("#to-enter")
    assert enter(coach, newest()).pk


def test_filling_and_leaving_table_after_table_opens_no_more(organizer, coach, rival):
    table = launch(organizer, **SOLO, starts_at=timezone.now() + HOUR)

    for _ in range(4):
        entering.withdraw(coach, enter(coach, newest()).tournament_id)
    assert Tournament.objects.count() == 2

    enter(coach, newest())
    enter(rival, table)
    assert newest().name == "The Cup, table 3"


def test_entering_and_withdrawing_again_and_again_costs_only_that_coach(
    provider, organizer, coach, rival
):
    table = launch(organizer, model="test-model", seats=5, options=BRIEF, rehearsals=1)
    enter(rival, table, "Otto")
    budget, silences = table.budget, []
    for _ in range(4):
        seat = enter(coach, table)
        if rehearsals_left(seat):
            rehearse(coach, table.pk)
        silences.append(say(coach, table, "Well?").answer.silence)
        if not silences[-1]:
            use_up(seat, "chat", budget.chat_share // 2)
        entering.withdraw(coach, table.pk)
    latecomers = [person(name) for name in ("Pia", "Quin", "Rex")]
    for latecomer in latecomers:
        enter(latecomer, table, latecomer.username)

    assert (silences, rehearsals_left(seat)) == (["", "", "budget", "budget"], 0)
    for other in (rival, *latecomers):
        use_up(seat_of(other, table), "chat", budget.chat_share * 3 // 4)
        assert say(other, table, "Hello?").answer.text


def test_many_accounts_that_spend_and_leave_take_nothing_from_any_share(
    provider, organizer, coach, rival
):
    table = launch(organizer, model="test-model", seats=5, house_seats=2, options=BRIEF)
    enter(rival, table, "Otto")
    budget = table.budget
    for number in range(5):
        seat = enter(leaver := person(f"leaver{number}"), table)
        if say(leaver, table, "Well?").answer.text:
            use_up(seat, "chat", budget.chat_share - spent(seat=seat))
            use_up(seat, "rehearsal", budget.rehearsal_share)
        entering.withdraw(leaver, table.pk)
    enter(coach, table)

    shares = 3 * (budget.tariff.night_share + budget.chat_share + budget.rehearsal_share)
    assert spent() + shares <= budget.cap
    assert say(rival, table, "Hello?").answer.text
    assert say(coach, table, "Hello?").answer.silence == "early"
    controls.start_now(organizer, table.pk)
    assert say(coach, table, "And now?").answer.text


def needed_cap(table):
    return parse_cents(re.search(r"to (\$[\d.,]+\d)", fresh(table).pause_remedy)[1]) * CENT


@pytest.mark.parametrize(
    ("outcome", "which"), [("answered", "its share of the"), ("lost", "never came back")]
)
def test_a_pause_for_the_cap_is_free_and_the_cap_that_it_names_finishes_the_match(
    clock, provider, organizer, coach, rival, outcome, which
):
    least = quote(seats=5, house_seats=3, options=SHORT, price=PRICE).least
    table = dusk(on_model(organizer, coach, rival, price=PRICE, cap=least))
    share = table.budget.tariff.night_share
    use_up(seat_of(coach, table), "night", share if outcome == "answered" else least, outcome)
    work()
    assert which in fresh(table).pause_reason
    provider.calls.clear()

    for _ in range(3):
        wait(clock, HOUR)
        controls.resume(organizer, table.pk)
        work()
    assert (provider.calls, which in fresh(table).pause_reason) == ([], True)

    cap = needed_cap(table)
    assert caller(organizer).get(at(table, "console/spending/")).json()["needed_cap"] == cap
    # Every move is retried, and every call is billed for the most that it could be.
    provider.respond = lambda call: billed(
        call, "No." if len(provider.calls) % 2 else willing(call)
    )
    controls.raise_cap(organizer, table.pk, cap)

    assert play_out(table).phase == Phase.FINISHED
    assert spent() <= cap


def test_a_raise_that_is_too_small_pauses_again_with_the_new_figures(
    clock, provider, organizer, coach
):
    table = dusk(on_model(organizer, coach))
    budget = table.budget
    use_up(seat_of(coach, table), "night", 2 * budget.tariff.night_share)
    work()
    wait(clock, timedelta(minutes=2))

    with pytest.raises(Refusal, match="must be above"):
        controls.raise_cap(organizer, table.pk, budget.cap - CENT)
    controls.raise_cap(organizer, table.pk, budget.cap + CENT)
    work()
    assert f"from {fine_dollars(budget.cap + CENT)} to" in fresh(table).pause_remedy

    controls.raise_cap(organizer, table.pk, needed_cap(table))
    work()
    assert (fresh(table).night, fresh(table).paused_at) == (2, None)
    assert not Decision.objects.exclude(default="").exists()


def test_a_pause_reads_the_same_whichever_seat_ran_out_and_whatever_the_others_spent(
    clock, provider, organizer, coach, rival
):
    tables = [dusk(on_model(organizer, coach, rival)) for _ in range(2)]
    share = tables[0].budget.tariff.night_share
    use_up(seat_of(coach, tables[0]), "night", share)
    use_up(seat_of(rival, tables[1]), "night", share - 1)
    use_up(seat_of(coach, tables[1]), "night", share // 3)

    work()
    wait(clock, timedelta(minutes=2))

    ((reason, remedy),) = set(Tournament.objects.values_list("pause_reason", "pause_remedy"))
    assert "its share" in reason
    assert "Raise the cap from" in remedy


def test_a_spent_share_pauses_at_once_with_no_probe_and_one_press_mends_it(
    provider, organizer, coach, rival
):
    table = dusk(on_model(organizer, coach, rival))
    use_up(seat_of(coach, table), "night", table.budget.tariff.night_share)
    tests = ModelCall.objects.filter(purpose="test").count()
    work()

    console = as_(organizer).get(url(table, "console/"))
    assert "Try again now" not in words(console)
    assert not soup(as_(coach).get(url(table))).select("#pause form")
    (form,) = soup(console).select("#pause form")
    assert form.button.text == f"Raise the cap to {fine_dollars(needed_cap(table))}"
    as_(organizer).post(form["action"], {box["name"]: box["value"] for box in form.select("input")})
    work()

    assert (fresh(table).night, fresh(table).paused_at) == (2, None)
    assert ModelCall.objects.filter(purpose="test").count() == tests
    assert "No call has failed" in words(as_(organizer).get(url(table, "console/")))


def test_a_move_that_ends_during_a_pause_for_the_cap_does_not_resume_the_table(
    provider, organizer, coach
):
    table = dusk(on_model(organizer, coach))
    use_up(seat_of(coach, table), "night", table.budget.tariff.night_share)

    work()

    assert Decision.objects.exists()
    assert "its share" in fresh(table).pause_reason


def test_a_series_cap_can_rise_by_more_than_32_bits_hold(provider, organizer):
    table = launch(organizer, model="test-model", repeats=True)
    room, cap = fresh(table.series).cap - table.budget.cap, 90_000_000_000
    controls.raise_cap(organizer, table.pk, cap)
    assert fresh(table.series).cap == cap + room
