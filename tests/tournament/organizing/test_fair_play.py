"""Disqualifying a seat, and the pairs whose points flow one way."""

import pytest
from django.http import Http404

from arena.record import Record
from arena.recount import recount
from tests.tournament.api.callers import at, caller
from tests.tournament.playing import (
    BRIEF,
    SHORT,
    balances,
    enter,
    finished,
    launch,
    on_model,
    person,
    play_night,
    play_out,
    seat_of,
    started,
)
from tests.tournament.web.pages import as_, url, words
from tournament.coaching import chat, red_lines
from tournament.common.errors import Refusal
from tournament.money.audit import audit
from tournament.organizing import fair_play


def disqualify(table, coach, reason="Two accounts."):
    fair_play.disqualify(table.organizer, table.pk, seat_of(coach, table).pk, reason=reason)


def test_a_seat_that_would_have_won_takes_last_place_and_the_pot_goes_on(organizer, coach, rival):
    def with_a_snake():
        table = launch(organizer, seats=5, house_seats=0, options=BRIEF)
        for user, name in zip(saints, ("Otto", "Pia", "Rex", "Sol"), strict=True):
            enter(user, table, name)
        enter(coach, table, "Zoë", "Snake")
        return table

    saints = [rival, *map(person, ("ada", "bram", "cleo"))]
    assert seat_of(coach, play_out(with_a_snake())).place == 1
    before, table = balances()["coach"], with_a_snake()

    disqualify(table, coach, "<b>Two</b> accounts.")
    table = play_out(table)

    seat = seat_of(coach, table)
    assert (seat.place, seat.prize_cents, balances()["coach"]) == (5, 0, before - 15_00)
    assert sum(table.seats.values_list("prize_cents", flat=True)) == table.pot_cents
    assert "<b>Two</b> accounts." in words(as_(None).get(url(table)))
    assert audit().faults == []
    recount(Record.model_validate(as_(None).get(at(table, "record/")).json()))


def test_a_neutral_bot_plays_on_and_the_coach_has_no_more_say(
    provider, organizer, coach, rival, mailoutbox
):
    table = on_model(organizer, coach, rival, options=BRIEF)
    red_lines.draw(coach, table.pk, kind="betray")

    disqualify(table, coach)
    with pytest.raises(Http404):
        chat.send_message(coach, table.pk, "Betray them all.")
    assert "Two accounts." in words(as_(coach).get(url(table, "seat/")))
    table = play_out(table)

    assert table.phase == "finished"
    assert {call.player for call in provider.calls if call.is_move} == {"Otto"}
    moves = [one.move for one in seat_of(coach, table).decisions.all()]
    assert moves
    assert "betray" not in str(moves).lower()
    assert [one.subject for one in mailoutbox if one.to == [coach.email]] == [
        "Zoë has been disqualified from The Cup",
        "The Cup has been won",
    ]


def test_it_needs_a_reason_and_a_table_in_play_and_happens_once(organizer, coach):
    enter(coach, waiting := launch(organizer))
    with pytest.raises(Refusal, match="between the start and the end"):
        disqualify(waiting, coach)
    table = started(organizer, coach)
    with pytest.raises(Refusal, match="Give the reason"):
        disqualify(table, coach, "")
    disqualify(table, coach)
    with pytest.raises(Refusal, match="already"):
        disqualify(table, coach)


def test_a_coach_who_feeds_another_over_many_tables_is_shown(organizer, coach, rival):
    others = list(map(person, ("ada", "bram", "cleo")))
    for played in range(1, 4):
        table = launch(organizer, seats=5, fee_cents=0, options=BRIEF | {"multipliers": [1, 1]})
        for user, name in zip(
            [coach, rival, *others], ("Zoë", "Otto", "Pia", "Rex", "Sol"), strict=True
        ):
            enter(user, table, name)
        red_lines.draw(rival, table.pk, kind="betray", player="Zoë")
        table = play_out(table)
        pairs = caller(organizer).get(at(table, "console/pairs/")).data
        assert bool(pairs) == (played == 3)

    assert (pairs[0]["giver"], pairs[0]["taker"]) == ("coach", "rival")
    assert {pair["taker"] for pair in pairs} == {"rival"}
    assert "no verdict" in words(as_(organizer).get(url(table, "console/pairs/")))


def test_a_leader_who_is_disqualified_is_last_in_the_final_standings(organizer, coach, rival):
    table = launch(organizer, seats=5, options=SHORT | {"multipliers": [5, 1]})
    for name in ("Ada", "Bram", "Cleo", "Dov"):
        enter(person(name.lower()), table, name, "Saint")
    enter(coach, table, "Zoë", "Snake")
    play_night(table)
    disqualify(table, coach)

    rows = as_(None).get(at(play_out(table))).json()["standings"]

    assert rows[-1]["score"] == max(row["score"] for row in rows)
    assert [(row["player"], row["place"]) for row in rows] == list(
        table.seats.order_by("place").values_list("name", "place")
    )
    assert "Zoë was disqualified" in words(as_(None).get(url(table)), "#overruled")


def test_the_neutral_bot_need_not_be_one_that_a_coach_can_pick(organizer, coach):
    options = {"turns": 1, "talk_windows": 0}
    table = launch(organizer, game="weapons", seats=4, house_seats=3, options=options)
    enter(coach, table, temperament="Raider")
    disqualify(table, coach)

    assert play_out(table).phase == "finished"


def test_a_pair_needs_no_other_rivals(organizer, coach, rival):
    table = finished(organizer, coach, rival)
    # No game here seats only two, but one from another package may.
    table.seats.filter(coach=None).update(state="removed")

    assert fair_play.one_way_pairs(organizer, table) == []
