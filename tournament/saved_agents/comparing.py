"""What differs between two versions of an agent, in the words that its pages use."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from arena.games import GAMES
from tournament.saved_agents.models import AgentVersion


class Difference(NamedTuple):
    # Such as "Pact: red lines".
    subject: str
    # Each line, marked "kept", "removed" or "added". One that has moved is removed and added.
    lines: list[tuple[str, str]]


def differences(old: AgentVersion, new: AgentVersion, name: str) -> list[Difference]:
    before, after = _parts(old, name), _parts(new, name)
    return [
        Difference(subject, list(_marked(before[subject], after[subject])))
        for subject in after
        if before[subject] != after[subject]
    ]


def _parts(version: AgentVersion, name: str) -> dict[str, Sequence[str]]:
    parts: dict[str, Sequence[str]] = {"Persona": [version.persona] if version.persona else []}
    for game in GAMES.values():
        playbook = version.playbook(game.name)
        lines = [game.red_lines.describe(line, name) for line in playbook.red_lines]
        parts[f"{game.title}: temperament"] = [playbook.temperament]
        parts[f"{game.title}: orders"] = playbook.orders
        parts[f"{game.title}: red lines"] = lines
    return parts


def _marked(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    for change, start, stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes():
        yield from (("kept" if change == "equal" else "removed", line) for line in old[start:stop])
        if change != "equal":
            yield from (("added", line) for line in new[new_start:new_stop])
