import json

import pytest

from arena.errors import Miscount, NotARecord
from arena.record import Record
from arena.recount import recount
from tests.arena.forgery import changed, reforged, unchained
from tests.arena.games.pact.script import placings, play_nights, start

FIRST_COMMIT = 5


@pytest.fixture
def record():
    match = play_nights(start(5, multipliers=[1, 3]), "AbC", "ADE")
    return json.loads(match.record().model_dump_json())


@pytest.fixture(params=[unchained, reforged])
def cover_up(request):
    """The two ways to get a change past the chain, and so to the replay."""
    return request.param


def recounted(record):
    return recount(Record.read(json.dumps(record)))


def test_an_honest_record_is_replayed_under_its_own_options(record):
    assert placings(recounted(record)) == "ADEBC"


def test_a_record_needs_neither_its_tiebreaks_nor_its_empty_moves(record, cover_up):
    del record["result"]["tiebreaks"]
    for window in record["windows"]:
        window["moves"] = {player: move for player, move in window["moves"].items() if move}

    assert placings(recounted(cover_up(record))) == "ADEBC"


def test_a_replay_keeps_the_cause_of_each_default(record, cover_up):
    record["windows"][1]["defaults"] = {"Cy": "illegal"}

    assert recounted(cover_up(record)).record().windows[1].defaults == {"Cy": "illegal"}


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        (
            ("windows", FIRST_COMMIT, "moves", "Bo", "choices", "Ada, Cy"),
            "HONOR",
            'result.rounds[0].pacts[0].Bo is "BETRAY", but the moves give "HONOR".',
        ),
        (("windows", 0, "moves", "Bo"), {}, "in window 6, Ada's move is illegal"),
        (("windows", 0, "moves", "Bo", "refuse"), ["Zed"], "in window 1, Bo's move is illegal"),
        (("windows", 0, "moves", "Zed"), {}, '"Zed" has no move'),
        (("windows", 1, "name"), "commit", "window 2 should be round 1's talk"),
        (("windows", 1, "round"), 2, "window 2 should be round 1's talk"),
        (("options", "multipliers"), [1, 2], "result.rounds[1].totals"),
        (("result", "rounds", 0, "totals", "Cy"), 99, "Cy is 99, but the moves give -10"),
        (("result", "rounds", 0, "totals", "Zed"), 0, "result.rounds[0].totals"),
        (("result", "rounds", 0, "eliminated"), ["Cy"], "result.rounds[0].eliminated"),
        (("result", "rounds"), None, "result.rounds is null"),
        (("result", "placings", 0), ["Cy"], "result.placings[0]"),
        (("result", "tiebreaks", 0, "decided_by"), "luck", "result.tiebreaks[0]"),
    ],
)
def test_tampering_is_caught_and_the_place_is_named(record, cover_up, path, value, complaint):
    with pytest.raises(Miscount) as miscount:
        recounted(cover_up(changed(record, path, value)))

    assert complaint in str(miscount.value)


@pytest.mark.parametrize(("kept", "due"), [(0, "round 1's talk"), (-1, "round 2's commit")])
def test_a_record_that_stops_early_is_a_miscount(record, kept, due):
    record["windows"] = record["windows"][:kept]

    with pytest.raises(Miscount, match=f"stop before {due}"):
        recounted(record)


def test_a_window_after_the_end_is_a_miscount(record, cover_up):
    record["windows"].append(record["windows"][-1].copy())

    with pytest.raises(Miscount, match="after the end"):
        recounted(cover_up(record))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"game": "chess"}, 'no game called "chess"'),
        ({"rules": 99}, "no version 99"),
        ({"players": ["Ada", "Bo"]}, "5 to 20 players"),
        ({"players": ["Ada", "Bo", "Cy", "Di", "ada"]}, "taken"),
        ({"options": {"talk_windows": 99}}, "talk_windows"),
    ],
)
def test_terms_that_make_no_match_make_no_record(record, change, reason):
    with pytest.raises(NotARecord, match=reason):
        recounted(record | change)
