"""`nightpact check-game`: the conformance suite, for one game."""

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena.games import find_game
from nightpact.terminal.arguments import Parser
from nightpact.terminal.failures import WRONG_RESULT, fail


class OnlyThisGame:
    """A plugin for pytest."""

    def __init__(self, name: str) -> None:
        self._name = name

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = [item for item in items if item.callspec.params["game"].name == self._name]


def main(arguments: Sequence[str]) -> None:
    parser = Parser("check-game", "Run the tests that every game must pass. Exit 1 if one fails.")
    parser.add_argument("game", metavar="GAME", help="one that is installed")
    game = find_game(parser.parse_args(arguments).game)
    if not all(map(find_spec, ("pytest", "hypothesis", "jsonschema"))):
        fail("This needs an extra: pip install 'nightpact[check]'.")
    import pytest

    # Whatever project it is run in, none of that one's settings or plugins apply.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.environ.pop("PYTEST_ADDOPTS", None)
    suite = Path(__file__).with_name("test_game.py")
    flags = ["-q", "--tb=short", "-c", os.devnull, "--rootdir", str(suite.parent)]
    if pytest.main([*flags, "-p", "no:cacheprovider", str(suite)], [OnlyThisGame(game.name)]):
        sys.exit(WRONG_RESULT)
