"""The game that the guide builds, taken from the guide."""

import re
import sys
from pathlib import Path
from types import ModuleType

GUIDE = (Path(__file__).parents[1] / "docs/contributing/adding-a-game.md").read_text()
FILES = dict(re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", GUIDE, re.S | re.M))


def write_package(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def load():
    """The module, without installing it."""
    if "dilemma" not in sys.modules:
        module = sys.modules["dilemma"] = ModuleType("dilemma")
        exec(FILES["dilemma/__init__.py"], vars(module))
    return sys.modules["dilemma"]
