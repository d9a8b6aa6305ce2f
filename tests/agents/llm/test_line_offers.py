"""What of a model's reply becomes an offer of a red line."""

import json

import pytest

from agents.cast import NAMES
from agents.llm.folding import LONGEST_ORDER, fold
from agents.llm.line_offers import LARGEST_TASK, Offerable
from arena.games import GAMES
from arena.red_lines import RedLine
from benchmarks.line_offers import OFFERABLE, labelled
from tests.agents.llm.seats import model


def offered(server, message, *lines):
    server.script({"add": [], "red_lines": list(lines)})
    return fold(model(server), [], [message], OFFERABLE)[0].offered


def test_one_sentence_can_be_an_exception_and_its_rule(model_server):
    said = "Honor unless they betrayed me."
    exception = {"quote": said, "kind": "betray", "player": None, "when": ["betrayed_me"]}
    rule = {"quote": said, "kind": "honor", "player": None, "when": []}

    assert offered(model_server, said, exception, rule, rule) == (
        RedLine("betray", when=("betrayed_me",)),
        RedLine("honor"),
    )


def test_a_rival_may_be_named_a_sentence_earlier(model_server):
    line = {"quote": "Never sign with her.", "kind": "shun", "player": "Flo"}

    assert offered(model_server, "flo lies. Never sign with her.", line) == (
        RedLine("shun", "Flo"),
    )


@pytest.mark.parametrize(
    "change",
    [
        {"quote": "Words that the coach did not write."},
        {"quote": "Why honor Gus?"},
        {"player": "Bo"},
        {"kind": "bribe"},
        {"kind": ["shun"]},
        {"when": "final"},
        {"when": [{"final": True}]},
        {"player": None},
    ],
    ids=str,
)
def test_nothing_is_offered_that_was_not_said_or_could_not_be_drawn(model_server, change):
    line = {"quote": "Never sign with Flo.", "kind": "shun", "player": "Flo", "when": []}

    assert offered(model_server, "Never sign with Flo. Why honor Gus?", line | change, 7) == ()


def test_the_call_holds_only_the_names_and_numbers_that_the_coach_typed(model_server):
    offered(model_server, "Within 5 points of the cut, betray Flo.")

    sent = json.dumps(model_server.prompts[0].body)
    assert [name for name in NAMES if f'"{name}"' in sent] == ["Flo"]
    assert "near_cut:5" in sent


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_task_keeps_to_the_room_that_is_left_for_it(game):
    rivals = [f"{'x' * 20}{name}" for name in NAMES[: game.seats[-1]]]
    offerable = Offerable(game.red_lines, [5] * 100, rivals)

    schema = offerable.schema([" ".join([*rivals, *map(str, range(61, 99))])], LONGEST_ORDER)

    assert len(offerable.task()) + len(json.dumps(schema)) <= LARGEST_TASK


def test_every_label_of_the_benchmark_is_a_line_that_can_be_drawn():
    assert sum(map(len, labelled().values())) >= 40
