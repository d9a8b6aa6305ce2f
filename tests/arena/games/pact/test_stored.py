"""What the release stored must go on working. Never remake these files.

Commit 805e463 wrote stored_version_1.json part-way through a match, and shipped the other two.
"""

import json
from pathlib import Path

import pytest

from agents.bots import BOTS
from agents.table import Table
from arena import codec
from arena.game import Terms
from arena.games.pact.events import Marked
from arena.match import Match
from arena.record import Record
from arena.recount import recount
from arena.referee import Referee
from tests.arena import golden
from tests.arena.games.pact.script import VERSION_1, only

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "stored_version_1.json").read_text())


def test_a_stored_match_with_claims_keeps_its_marks():
    match = recount(Record.read((HERE / "stored_with_claims.json").read_bytes()))

    marked = only(Marked, match.events)
    assert {one.mark for one in marked} == {"TRUE", "LIE", "MISTAKEN", "VOID"}
    assert golden.digest(match) == (HERE / "stored_with_claims.sha256").read_text().strip()


def test_a_version_1_record_is_written_again_with_the_same_options_chain_and_events():
    match = recount(Record.read(json.dumps(RELEASED["record"])))

    assert match.record().model_dump(mode="json") == RELEASED["record"]
    assert golden.digest(match) == RELEASED["digest"]


@pytest.mark.parametrize("stop", RELEASED["stops"], ids=lambda stop: stop["window"])
def test_a_version_1_table_stored_in_mid_night_finishes_under_its_own_rules(stop):
    record = RELEASED["record"]
    terms = Terms.agree(VERSION_1, record["players"], record["options"])
    state = codec.load(VERSION_1.state_type, stop["state"])
    referee = Referee(terms, record["seed"], state, stop["resolved"])

    for name, menu in stop["menus"].items():
        fresh = referee.menu(name)
        stored = codec.load(type(fresh), menu)
        assert (codec.dump(fresh) | {"kind": stop["window"]}).items() >= menu.items()
        assert stored.parts() == fresh.parts()
    for window in record["windows"][stop["resolved"] :]:
        referee.resolve(window["moves"])
    assert referee.result() == record["result"]

    # Ada remembers a hold. Only her memory is stored, and it stands in for everyone's.
    memories = dict.fromkeys(terms.players, codec.load_memory(VERSION_1, stop["memories"]["Ada"]))
    match = Match.resume(terms, record["seed"], state, memories)
    assert VERSION_1.situation(match.view("Ada")).startswith("Round 1 of 2.")
    played = list(Table(match, dict(zip(terms.players, BOTS["pact"], strict=False))).play())
    assert [one.window.title for one in played if one.window.night == 2][-2:] == [
        "Huddle",
        "Commit",
    ]
    assert {type(event) for event in match.events} <= set(VERSION_1.event_types.values())
