"""A cup from its entries to its payout."""

from datetime import timedelta
from hashlib import sha256
from unittest.mock import patch

import pytest

from arena.record import Record
from arena.recount import recount
from tests.tournament.api.callers import API, at, caller
from tests.tournament.clubs.making import cup_of, enter_crowd, play_heats
from tests.tournament.playing import BRIEF, balances, dusk, fresh, launch, wait, work
from tests.tournament.web.pages import as_, url, words
from tournament.coaching import order_editing, red_lines
from tournament.coaching.orders import standing_texts
from tournament.common.errors import Refusal
from tournament.config import tasks
from tournament.cups.models import CupStep
from tournament.money.audit import audit
from tournament.nights.models import Decision, Window
from tournament.notices.models import Mail
from tournament.organizing import controls, fair_play, moderation
from tournament.spending.models import Budget
from tournament.tables.models import Phase


def shown(cup):
    return as_(None).get(f"{API}/cups/{cup.pk}/").json()


def sizes(cup):
    return [heat.seats.count() for heat in cup.heats.order_by("heat_number")]


def test_thirteen_entries_make_seven_and_six_then_a_final_and_one_pot(organizer, mailoutbox):
    cup = cup_of(organizer, 13, prizes=[50, 30, 20])
    assert sizes(cup) == [7, 6]

    cup = play_heats(cup)
    work(Mail)

    assert (cup.phase, sizes(cup)) == (Phase.FINISHED, [7, 6, 6])
    *heats, final = shown(cup)["heats"]
    through = {one["entry"] for heat in heats for one in heat["runners"][:3]}
    assert through == {one["entry"] for one in final["runners"]}
    assert through == {one["entry"] for heat in heats for one in heat["runners"] if one["goes_on"]}
    winners = shown(cup)["prizewinners"]
    assert winners[0]["name"] == final["runners"][0]["name"]
    assert sum(one["prize_cents"] for one in winners) == 13 * 15_00
    assert balances()[winners[0]["coach"]] == 85_00 + winners[0]["prize_cents"]
    assert (balances()["pot"], audit().faults) == (0, [])
    results = [one.body for one in mailoutbox if one.subject == "The Cup has been won"]
    assert len(results) == 13
    assert all(f"won by {winners[0]['name']}" in body for body in results)
    for heat in cup.heats.all():
        recount(Record.model_validate(as_(None).get(at(heat, "record/")).json()))


def test_anyone_can_check_the_draw_against_what_was_committed_before_entries(organizer):
    cup = launch(organizer, entries=12, options=BRIEF)
    before = shown(cup)
    seats = enter_crowd(cup, 12)
    work(CupStep)
    after = shown(cup)

    assert before["seed"] is None
    assert sha256(after["seed"].encode()).hexdigest() == before["commitment"]
    order = sorted(range(1, 13), key=lambda n: sha256(f"{after['seed']}:{n}".encode()).hexdigest())
    drawn = [one["name"] for heat in after["heats"] for one in heat["runners"]]
    assert drawn == [seats[number - 1].name for number in order]
    # The draw's seed must not give away a heat's, which is secret until that heat ends.
    assert after["seed"] not in {one.match.seed for one in (cup, *cup.heats.all())}


def test_orders_and_red_lines_go_on_with_their_agent(provider, organizer):
    cup = cup_of(organizer, 10, seats=5, model="test-model", cap=500_000_000)
    for heat in cup.heats.all():
        for seat in heat.seats.all():
            order_editing.write_order(seat.coach, heat.pk, f"Remember heat {heat.heat_number}.")
            red_lines.draw(seat.coach, heat.pk, kind="honor")

    final = play_heats(cup).heats.get(heat_number=3)

    assert (fresh(cup).phase, final.seats.count()) == (Phase.FINISHED, 6)
    for seat in final.seats.exclude(coach=None):
        first = seat.entry.heat_seats.first()
        assert standing_texts(seat) == (f"Remember heat {first.tournament.heat_number}.",)
        assert (seat.persona, seat.red_lines) == (first.persona, first.red_lines)
        assert seat.red_lines
    assert sum(Budget.objects.exclude(pk=cup.pk).values_list("cap", flat=True)) <= 500_000_000


def test_a_paused_heat_delays_only_what_it_feeds(organizer):
    cup = cup_of(organizer, 30, seats=5, advance=2)
    first = cup.heats.get(heat_number=1)
    controls.pause(organizer, first.pk)

    heats = shown(play_heats(cup))["heats"]

    unfinished = {heat["number"] for heat in heats if heat["phase"] != "finished"}
    held_up = {1}
    for heat in heats:
        if any(feeder["heat"] in held_up for feeder in heat["feeders"]):
            held_up.add(heat["number"])
    assert unfinished == held_up
    assert any(heat["stage"] == 2 and heat["phase"] == "finished" for heat in heats)
    controls.resume(organizer, first.pk)
    assert play_heats(cup).phase == Phase.FINISHED


def test_cancelling_half_way_stops_every_heat_and_refunds_every_entry(organizer):
    cup = cup_of(organizer, 13)
    first, second = cup.heats.order_by("pk")
    dusk(first)
    work(Window)
    with pytest.raises(Refusal, match="can't be cancelled alone"):
        controls.cancel(organizer, second.pk)

    controls.cancel(organizer, cup.pk)
    work()

    assert [heat.phase for heat in cup.heats.order_by("pk")] == ["finished", "cancelled"]
    assert {balances()[f"coach{number}"] for number in range(13)} == {100_00}
    assert audit().faults == []
    assert "It was never played" in words(as_(None).get(cup.get_absolute_url()))


def test_a_step_that_runs_again_opens_nothing_twice(organizer):
    cup = cup_of(organizer, 13)
    cup.steps.update(done_at=None, token=None, held_until=cup.created_at)
    tasks.step_cup.run(cup.steps.get().pk)
    assert sizes(cup) == [7, 6]


def test_a_disqualified_entry_neither_goes_on_nor_wins(organizer):
    cup = cup_of(organizer, 13, prizes=[60, 40])
    heat = cup.heats.first()
    cheats = list(heat.seats.all()[:4])
    for seat in cheats:
        fair_play.disqualify(organizer, heat.pk, seat.pk, reason="One person.")

    cup = play_heats(cup)

    last = cup.seats.exclude(disqualified="")
    assert set(last.values_list("place", "prize_cents")) == {(10, 0)}
    assert not cup.heats.get(heat_number=3).seats.filter(entry__in=last)
    assert audit().faults == []


def test_a_name_that_is_hidden_at_a_heat_is_off_the_bracket(organizer):
    cup = cup_of(organizer, 13)
    seat = (heat := cup.heats.first()).seats.first()
    assert seat.name in as_(None).get(cup.get_absolute_url()).text

    moderation.hide_name(organizer, heat.pk, seat.pk, hidden=True)

    for address in (cup.get_absolute_url(), f"{API}/cups/{cup.pk}/"):
        assert seat.name not in as_(None).get(address).text


def test_a_cup_is_launched_quoted_and_entered_through_the_api(provider, organizer, coach):
    terms = {"name": "The Open", "entries": 40, "model": "test-model"}
    quote = caller(organizer).post(f"{API}/quotes/", terms).data
    table = caller(organizer).post(f"{API}/quotes/", {"name": "One", "model": "test-model"}).data
    made = caller(organizer).post(f"{API}/cups/", terms)

    assert made.status_code == 201
    assert 3 < quote["quote"]["cap"] / table["quote"]["cap"] < 6
    assert caller(coach).post(f"{API}/tournaments/{made.data['id']}/seat/", {"name": "Zoë"}).data
    assert [one["entries"] for one in as_(None).get(f"{API}/cups/").json()["results"]] == [1]


def test_the_bracket_takes_as_many_queries_for_many_heats_as_for_two(
    organizer, django_assert_max_num_queries
):
    cup, client = cup_of(organizer, 30, seats=5), as_(None)
    with django_assert_max_num_queries(10):
        page = client.get(cup.get_absolute_url())
    assert words(page, "#bracket").count("entry ") == 30
    assert client.get(url(cup), follow=True).request["PATH_INFO"] == cup.get_absolute_url()


def test_a_final_with_every_entry_disqualified_still_ends_and_others_win(organizer):
    cup = cup_of(organizer, 13)
    for heat in cup.heats.all():
        dusk(heat)
    work(Window, CupStep)
    final = cup.heats.get(heat_number=3)
    for seat in final.seats.all():
        fair_play.disqualify(organizer, final.pk, seat.pk, reason="One person.")

    winners = play_heats(cup).seats.filter(prize_cents__gt=0)

    assert list(winners.values_list("disqualified", "prize_cents")) == [("", 97_50)] * 2


def test_an_entry_disqualified_between_heats_gives_way_to_the_next_best(organizer):
    cup = cup_of(organizer, 13)
    dusk(first := cup.heats.get(heat_number=1))
    work(Window, CupStep)
    fair_play.disqualify(organizer, first.pk, first.seats.get(place=1).pk, reason="Two accounts.")
    cheat = shown(cup)["heats"][0]["runners"][0]
    assert (cheat["goes_on"], cheat["disqualified"]) == (False, "Two accounts.")

    heat, _, final = shown(play_heats(cup))["heats"]

    through = [one for one in heat["runners"] if one["goes_on"]]
    assert [one["place"] for one in through] == [2, 3, 4]
    assert {one["entry"] for one in through} < {one["entry"] for one in final["runners"]}


def test_a_name_hidden_at_the_final_is_hidden_at_its_earlier_heat(organizer):
    cup = play_heats(cup_of(organizer, 13))
    seat = (final := cup.heats.get(heat_number=3)).seats.first()
    moderation.hide_name(organizer, final.pk, seat.pk, hidden=True)
    assert seat.name not in str(shown(cup))
    assert f"'{seat.coach.username}'" not in str(shown(cup))


def test_thoughts_and_coaching_are_published_only_once_the_whole_cup_is_over(organizer):
    cup = cup_of(organizer, 13)
    dusk(first := cup.heats.get(heat_number=1))
    first.seats.update(shares_thoughts=True, shares_coaching=True)
    work(Window, CupStep)
    Decision.objects.update(thought="My orders say zebra.")
    first.seats.update(temperament="")

    def published():
        replay = as_(None).get(url(first, "replay/1/")).text
        return "zebra" in replay, as_(None).get(url(first, "coaching/1/")).status_code

    assert published() == (False, 404)
    controls.cancel(organizer, cup.pk)
    assert published() == (True, 200)


def test_a_step_that_keeps_failing_pauses_the_cup_and_tells_its_organizer(
    clock, settings, organizer, mailoutbox
):
    patience = timedelta(seconds=settings.PROVIDERS.patience)
    with patch("tournament.cups.bracket.draw", side_effect=ValueError):
        cup = cup_of(organizer, 13)
        wait(clock, patience)

    assert [(one.to, one.subject) for one in mailoutbox] == [
        ([organizer.email], "The Cup is paused")
    ]
    console = words(as_(organizer).get(url(cup, "console/")))
    assert "Try again now" in console
    for told in (console, mailoutbox[0].body):
        assert "Heats in play keep their clocks" in told
        assert "any time to coach" not in told
    controls.resume(organizer, cup.pk)
    work(CupStep)
    assert (fresh(cup).paused_at, sizes(cup)) == (None, [7, 6])
