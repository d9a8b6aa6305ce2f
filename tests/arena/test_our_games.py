"""What is asked of the games that ship, beyond the conformance suite."""

import pytest

from arena.games import VERSIONS
from arena.record import Record
from arena.recount import recount
from tests.arena import golden

pytestmark = pytest.mark.parametrize("game", VERSIONS, ids=golden.label)


def test_the_golden_match_is_unchanged(game):
    record, digest = golden.paths(game)
    assert record.exists(), "Store one with: python -m tests.arena.golden"

    match = recount(Record.read(record.read_bytes()))

    assert match.terms.game is game
    assert golden.digest(match) == digest.read_text().strip(), "A change of rules is a new version."


def test_a_game_has_at_least_two_kinds_of_red_line(game):
    assert len(game.red_lines.kinds) >= 2


def test_it_can_be_rehearsed_and_asks_its_own_questions(game):
    assert game.can_imagine
    assert game.questions
