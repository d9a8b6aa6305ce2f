"""How often a model offers the red line that a coach's sentence means, and no other.

Uses the model that the environment names. The sentences in line_offers.toml are model-labelled.
"""

import sys
import tomllib
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, Final

from agents.cast import NAMES
from agents.llm.client import Model
from agents.llm.faults import Rejected, Unreadable
from agents.llm.folding import fold
from agents.llm.line_offers import Offerable
from agents.llm.meter import Tally
from agents.llm.provider import HOW_TO_ADD_A_MODEL
from agents.llm.providers import Providers
from arena.games import find_game
from arena.red_lines import RedLine

SENTENCES: Final = Path(__file__).with_suffix(".toml")
GAME: Final = find_game("pact")
OFFERABLE: Final = Offerable(
    GAME.red_lines, GAME.field_sizes(GAME.read_options({}, 10), 10), rivals=NAMES[1:10]
)


def labelled() -> dict[str, dict[str, set[RedLine]]]:
    """By group, each sentence with the lines that it means."""
    groups: dict[str, Any] = tomllib.loads(SENTENCES.read_text(encoding="utf-8"))
    return {
        group: {text: set(map(_line, lines)) for text, lines in sentences.items()}
        for group, sentences in groups.items()
    }


def _line(label: str) -> RedLine:
    kind, *rest = label.split()
    player = "".join(word for word in rest if word in NAMES)
    when = [word for word in rest if word not in NAMES]
    return GAME.red_lines.read(kind, player, OFFERABLE.rivals, when)


def main() -> None:
    providers = Providers.from_environment()
    if not providers.default:
        sys.exit(HOW_TO_ADD_A_MODEL)
    provider = providers.find(providers.default)
    model, counts = (
        Model(provider, Tally()),
        defaultdict[str, Counter[str]](Counter),
    )
    for group, sentences in labelled().items():
        for text, meant in sentences.items():
            try:
                offered = set(fold(model, [], [text], OFFERABLE)[0].offered)
            except (Rejected, Unreadable):
                offered = set()
            verdict = "right" if offered == meant else "a wrong offer" if offered else "no offer"
            counts[group][verdict] += 1
            if verdict != "right":
                told = [GAME.red_lines.describe(line, "the agent") for line in offered]
                print(f"{verdict}: {text} {told}", flush=True)
    for group, verdicts in counts.items():
        print(f"{group}, of {verdicts.total()}: {dict(verdicts)}")


if __name__ == "__main__":
    main()
