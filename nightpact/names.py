"""Agents' names that can't be mistaken for each other, or for the referee's.

This is stricter than the arena, and kept out of it: Unicode's list of look-alikes grows, and
an old match must still replay.
"""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import Final

from confusable_homoglyphs.confusables import confusables_data

from agents.cast import NAMES
from agents.llm.parsing import holds_a_reasoning_tag
from arena.errors import BadSetup
from arena.game import AnyGame
from arena.names import RESERVED, alphabet, check_name
from arena.text import one_line, quoted

VOICES_OF_AUTHORITY: Final = ("Coach", "Your coach", "System", "You", "Everyone", "Nobody")
# Unicode calls these letters, but they draw nothing.
_BLANK_LETTERS: Final = "\u115f\u1160\u3164\uffa0"


def admit_name(typed: str, game: AnyGame, taken: Collection[str]) -> str:
    """The name as it will be shown. Raises BadSetup with the reason if it can't be used."""
    name = unicodedata.normalize("NFC", one_line(typed))
    check_name(name, taken=taken, reserved=game.reserved_names)
    if re.fullmatch(r"\[seat \d+\]", name):
        raise BadSetup(f"{quoted(name)} is how a hidden name is shown. Choose another name.")
    if holds_a_reasoning_tag(name):
        # An agent that named it would have the rest of its answer taken for private reasoning.
        raise BadSetup(f"{quoted(name)} is a tag that models use. Choose another name.")
    shapes = _shapes(name)
    if "" in shapes:
        raise BadSetup("A name needs at least one letter, digit or symbol that can be seen.")
    if any(referee in shape for referee in _shapes("Referee") for shape in shapes):
        raise BadSetup(f"{quoted(name)} could pass for the referee. Choose another name.")
    for word in (*RESERVED, *game.reserved_names, *VOICES_OF_AUTHORITY):
        if shapes & _shapes(word):
            raise BadSetup(f"{quoted(name)} looks like the word {word}. Choose another name.")
    if any(shapes & _shapes(other) for other in taken):
        raise BadSetup(f"{quoted(name)} looks too much like another name at this table.")
    return name


def with_stand_ins(name: str, game: AnyGame, seats: int) -> list[str]:
    """The name, and then stock names for the rest of a table."""
    names = [name]
    for stock in NAMES:
        with suppress(BadSetup):
            names.append(admit_name(stock, game, names))
    return names[:seats]


# Each entrant to a cup is compared with up to a thousand others.
@lru_cache(maxsize=4_096)
def _shapes(name: str) -> frozenset[str]:
    """How the name looks as it is typed, and in small letters: I passes for l, and also for i."""
    return frozenset((_shape(name), _shape(name.casefold())))


def _shape(text: str) -> str:
    drawn = "".join(map(_prototype, unicodedata.normalize("NFKD", text)))
    return "".join(
        _prototype(mark).casefold()
        for mark in alphabet(drawn)
        if unicodedata.category(mark)[0] in "LNS" and mark not in _BLANK_LETTERS
    )


def _prototype(mark: str) -> str:
    """The one character, or few, that stands for all that look like this one."""
    twins: list[str] = [twin["c"].strip("\u200e") for twin in confusables_data.get(mark, ())]
    if len(twins) != 1:
        # The data lists all of a prototype's twins under it, and only the prototype under a twin.
        return mark
    is_a_pair = len(confusables_data.get(twins[0], ())) == 1
    return min(mark, twins[0]) if is_a_pair else twins[0]
