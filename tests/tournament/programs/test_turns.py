import json
from datetime import timedelta
from itertools import combinations

import jsonschema
import pytest

from arena.games import GAMES
from arena.record import Record
from arena.recount import recount
from tests.tournament import playing
from tests.tournament.api.callers import API, at, caller, error_of
from tests.tournament.clubs.making import enter_crowd
from tests.tournament.playing import (
    BRIEF,
    dusk,
    enter,
    fresh,
    launch,
    seat_of,
    sent_tasks,
    wait,
    work,
)
from tests.tournament.programs.playing import MOVE_TIME, Program, open_table, play_out
from tournament.coaching import order_editing, red_lines
from tournament.common.errors import Refusal
from tournament.launching.publishing import publish
from tournament.lifecycle.scheduler import Beat
from tournament.nights.models import Decision
from tournament.nights.program_moves import is_late
from tournament.organizing import controls, fair_play
from tournament.tables.record import record_of

SECOND = timedelta(seconds=1)
HELLO = {"say": [{"to": "all", "text": "Hello."}]}


def night(organizer, *coaches, **plan):
    table, *programs = open_table(organizer, *coaches, **plan)
    dusk(table)
    work()
    return table, *programs


def first_window(table):
    return table.windows.get(number=0)


def stay_up(clock, beat, length):
    for _ in range(length // timedelta(seconds=4)):
        clock.shift(4)
        beat.run_once()
        work()


@pytest.mark.parametrize("game", GAMES)
def test_a_program_plays_any_game_to_a_record_that_recounts(organizer, coach, game):
    seats = GAMES[game].seats[0]
    options = {"pact": BRIEF, "trust": {"rounds": 2}, "auragons": {"rounds": 2}}.get(game, {})
    table, program = night(organizer, coach, game=game, seats=seats, options=options)
    turn = program.look()["turn"]
    jsonschema.validate({}, turn["schema"])

    play_out(program)

    record = record_of(playing.play_out(table))
    recount(Record.read(record.model_dump_json()))
    assert (turn["view"]["game"], turn["view"]["me"]) == (game, "Zoë")
    assert (record.seats["Zoë"], record.open) == ("program", True)
    assert not any(window.defaults for window in record.windows)


def test_a_turn_holds_the_prompt_that_a_model_would_get_and_takes_its_reply(
    provider, organizer, coach, rival
):
    table = launch(organizer, seats=5, house_seats=3, model="test-model", allows_programs=True)
    enter(coach, table, "Zoë", program=True, persona="Dry.")
    enter(rival, table, "Otto", persona="Dry.")
    for user in (coach, rival):
        order_editing.write_order(user, table.pk, "Smile.")
    program = Program(coach, table)
    dusk(table)
    work()

    turn, (call,) = program.look()["turn"], provider.prompts
    sent = program.send(
        HELLO | {"sign": None, "thought": "Charm.", "notes": "Bo lies.", "orders": ["1"]}
    )
    work()

    system = call.body["messages"][0]["content"]
    assert turn["prompt"][0]["content"] == system.replace("Otto", "Zoë")
    assert turn["reply_schema"]["properties"].keys() == call.parts.keys()
    assert (sent.status_code, sent.json()["move"]["say"]) == (200, HELLO["say"])
    made = seat_of(coach, table).decisions.get()
    assert (made.thought, made.cited, made.default) == ("Charm.", [1], "")
    later = program.look()["turn"]["view"]
    assert later["notes"] == "Bo lies."
    assert 'Otto to all: "Otto is here."' in [event["text"] for event in later["events"]]
    assert {call.player for call in provider.prompts} == {"Otto"}


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ({"sign": [["Zorro", "Zorro"]]}, 'no player is called "Zorro"'),
        ({"choices": {"Bo, Cy": "HONOR"}}, 'not "choices"'),
        ({"say": [{"to": "all", "text": "x" * 501}]}, "the most is 500"),
        ({"notes": {"plan": "Win."}}, "notes must be a string"),
        ({"thought": "x" * 1_501}, "thought must be a string of up to 1,500"),
        (["HONOR"], "A move is a JSON object"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason_and_another_can_be_sent(
    organizer, coach, move, reason
):
    table, program = night(organizer, coach)

    error = error_of(program.send(move), 400, "invalid")

    assert reason in error["fields"]["move"][0]
    assert not seat_of(coach, table).decisions.exists()
    assert program.send(HELLO).status_code == 200


def test_a_move_is_sealed_and_the_last_one_wakes_the_window(
    clock, organizer, coach, rival, django_capture_on_commit_callbacks
):
    table, zoe, otto = night(organizer, coach, rival)
    turn = zoe.look()["turn"]["id"]
    zoe.send(HELLO)
    work()

    assert "has your move already" in error_of(zoe.send({}, turn), 409, "refused")["message"]
    assert (zoe.look()["status"], first_window(table).closed_at) == ("waiting", None)
    assert "Hello." not in json.dumps(otto.look())
    sent_tasks()
    with django_capture_on_commit_callbacks(execute=True):
        otto.send({})
    assert sent_tasks("main") == [("play_window", turn)]
    work()
    assert "Hello." in json.dumps(otto.look())
    error_of(otto.send({}, turn + 99), 409, "refused")


def test_a_move_that_comes_while_the_runner_has_the_window_is_not_missed(
    provider, organizer, coach
):
    table, program = open_table(organizer, coach, model="test-model", house="model")
    dusk(table)
    turn, willing = program.look()["turn"]["id"], provider.respond
    sender = table.seats.last().name
    provider.respond = lambda call: (
        call.player == sender and program.send(HELLO, turn),
        willing(call),
    )[1]

    playing.play_open_window(table)

    assert first_window(table).closed_at


def test_red_lines_bind_a_program(organizer, coach):
    table, program = open_table(organizer, coach)
    red_lines.draw(coach, table.pk, kind="honor", player="")
    program.step()
    others = table.seats.filter(coach=None).values_list("name", flat=True)
    program.send({"sign": list(combinations(others, 2))})
    while not (turn := program.look()["turn"]) or turn["view"]["window"] != "commit":
        assert program.step() != "over"
    trios = [one["details"]["trio"] for one in turn["view"]["events"] if one["kind"] == "sealed"]
    pacts = [", ".join(name for name in trio if name != "Zoë") for trio in trios if "Zoë" in trio]

    played = program.send({"choices": dict.fromkeys(pacts, "BETRAY")}).json()

    assert set(played["move"]["choices"].values()) == {"HONOR"}
    assert played["overruled"]


def test_a_late_move_is_the_fallback_and_is_marked(clock, organizer, coach, client):
    table, program = night(organizer, coach)
    turn = program.look()["turn"]
    wait(clock, MOVE_TIME - SECOND)
    assert (turn["seconds_left"], program.look()["turn"]["seconds_left"]) == (60, 1)

    clock.shift(SECOND)
    error_of(program.send(HELLO, turn["id"]), 409, "refused")
    work()

    assert "time ran out" in error_of(program.send(HELLO, turn["id"]), 409, "refused")["message"]
    play_out(program)
    record = record_of(fresh(table))
    assert [window.defaults for window in record.windows if window.defaults] == [{"Zoë": "late"}]
    recount(record)
    client.force_login(coach)
    assert "no move came in time" in client.get(f"/tournaments/{table.pk}/seat/").text


def test_time_in_which_the_site_was_down_is_given_back(clock, organizer, coach):
    table, program = night(organizer, coach)
    (beat := Beat()).run_once()
    stay_up(clock, beat, timedelta(seconds=20))

    # A worker outlives the web server and beat.
    clock.shift(timedelta(minutes=10))
    work()
    assert program.look()["status"] == "move"
    beat.run_once()

    assert program.look()["turn"]["seconds_left"] == 40
    assert "Programs were given 10 minutes more to move." in table.acts.last().text
    stay_up(clock, beat, timedelta(seconds=36))
    assert not Decision.objects.filter(default="late").exists()
    stay_up(clock, beat, timedelta(seconds=8))
    assert Decision.objects.get(default="late").window == first_window(table)


def test_a_pause_stops_a_programs_clock(clock, organizer, coach):
    table, program = night(organizer, coach)
    clock.shift(15)
    controls.pause(organizer, table.pk)

    wait(clock, timedelta(hours=1))
    assert program.look()["turn"]["seconds_left"] == 45
    controls.resume(organizer, table.pk)
    work()

    assert program.look()["turn"]["seconds_left"] == 45


def test_at_the_classic_pace_a_turn_comes_and_is_timed_from_its_windows_opening(
    clock, organizer, coach
):
    table, program = open_table(organizer, coach, pace="classic")
    assert program.look()["status"] == "waiting"
    wait(clock, timedelta(hours=12))
    program.step()

    assert program.look()["status"] == "waiting"
    opening = table.windows.get(number=1)
    error_of(program.send({}, opening.pk), 409, "refused")
    clock.move_to(opening.opens_at)
    assert program.look()["turn"]["seconds_left"] == 60


def test_a_disqualified_program_is_replaced_at_once_and_told_no_more(clock, organizer, coach):
    table, program = night(organizer, coach)
    turn = program.look()["turn"]["id"]

    fair_play.disqualify(organizer, table.pk, seat_of(coach, table).pk, reason="Gone.")

    assert (program.look()["status"], program.look()["turn"]) == ("over", None)
    error_of(program.send({}, turn), 409, "refused")
    assert record_of(playing.play_out(table)).seats["Zoë"] == "program (disqualified)"


def test_one_token_and_one_address_play_a_whole_cup(organizer, coach):
    cup = launch(organizer, entries=10, seats=5, options=BRIEF, allows_programs=True, fee_cents=0)
    enter(coach, cup, program=True)
    program = Program(coach, cup)
    enter_crowd(cup, 9)
    work()

    while program.step() != "over":
        for heat in cup.heats.filter(phase="day"):
            dusk(heat)

    heat = cup.heats.get(heat_number__lte=2, seats__coach=coach)
    other = cup.heats.exclude(seats__coach=coach).first()
    assert seat_of(coach, heat).decisions.filter(default="").exists()
    assert program.api.get(at(heat, "seat/")).status_code == 200
    error_of(program.api.get(at(other, "seat/")), 403, "forbidden")


def test_only_an_open_table_takes_a_program_and_only_a_programs_seat_has_turns(
    organizer, coach, rival
):
    standard = launch(organizer)
    entry = caller(coach).post(at(standard, "seat/"), {"name": "Zoë", "program": True})
    table = launch(organizer, allows_programs=True)
    enter(rival, table)

    assert "only at an open table" in error_of(entry, 400, "invalid")["message"]
    refusal = error_of(caller(rival).get(at(table, "seat/turn/")), 409, "refused")
    assert "was not entered as a program" in refusal["message"]
    with pytest.raises(Refusal, match="This is for an open table"):
        launch(organizer, move_time=MOVE_TIME)


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("post", "messages/", {"text": "Hello?"}),
        ("post", "rehearsals/", {}),
        ("put", "temperament/", {"temperament": "Saint"}),
        ("post", "post-mortems/", {"text": "Why?"}),
    ],
)
def test_nothing_calls_a_programs_agent(organizer, coach, method, path, body):
    table, program = open_table(organizer, coach)

    response = getattr(program.api, method)(at(table, f"seat/{path}"), body)

    assert "the site can't call it" in error_of(response, 409, "refused")["message"]


def test_an_open_table_is_labelled_everywhere_and_rated_apart(organizer, coach, client):
    table, program = open_table(organizer, coach)
    play_out(program)
    published = publish(record_of(fresh(table)))
    client.force_login(coach)

    def ratings(query):
        rows = client.get(f"{API}/leaderboard/pact/?among=coaches{query}").json()["results"]
        return [row["name"] for row in rows]

    here = table.get_absolute_url()
    pages = [here, f"{here}seat/", f"{here}replay/1/", published.get_absolute_url()]
    for page in ("/", "/tournaments/", "/home/", coach.get_absolute_url(), *pages):
        assert "open table" in client.get(page, follow=True).text, page
    assert (ratings(""), ratings("&tables=open")) == ([], ["coach"])
    assert 'id="own-rank"' in client.get("/leaderboard/pact/?tables=open").text
    assert 'id="own-rank"' not in client.get("/leaderboard/pact/").text
    (career,) = client.get(f"{API}/coaches/@coach/").json()["games"]
    assert (career["game"], career["open_tables"]) == ("pact", True)


def test_a_new_token_stops_the_old_one_and_so_does_giving_up_the_seat(organizer, coach):
    table = launch(organizer, allows_programs=True)
    enter(coach, table, program=True)
    old, new = Program(coach, table), Program(coach, table)
    error_of(old.api.get(at(table, "seat/")), 401, "unauthenticated")
    assert new.look()["status"] == "waiting"

    caller(coach).delete(at(table, "seat/"))
    enter(coach, table, "Otto", program=True)

    assert (
        "limited to one seat"
        in error_of(new.api.get(at(table, "seat/")), 403, "forbidden")["message"]
    )


def test_a_deadline_that_was_read_before_downtime_was_given_back_is_not_taken_as_passed(
    clock, organizer, coach
):
    table, _ = night(organizer, coach)
    (beat := Beat()).run_once()
    clock.shift(timedelta(minutes=10))
    stale = first_window(table)

    beat.run_once()

    assert not is_late(fresh(table), stale)


def test_a_seat_that_is_no_programs_is_not_handed_back_to_one_who_asks_for_a_programs(
    organizer, coach
):
    table = launch(organizer, allows_programs=True)
    enter(coach, table)

    with pytest.raises(Refusal, match="not as a program"):
        enter(coach, table, program=True)
