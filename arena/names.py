"""Players' names: what makes one, how they sort, and how a typed one is matched."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Final

from arena.errors import BadSetup
from arena.text import excerpt, one_line

SHORTEST: Final = 2
LONGEST: Final = 24
RESERVED: Final = ("all", "Referee")
# Commas part names in a list, and providers refuse the other two in a strict schema.
_FORBIDDEN: Final = ',"\\'


@lru_cache(maxsize=4096)
def alphabet(name: str) -> str:
    """The key for sorting and matching names: without case, accents or spare spaces."""
    letters = unicodedata.normalize("NFKD", " ".join(name.split()).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def alphabetical(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=alphabet))


def find_name(typed: str, among: Collection[str]) -> str | None:
    """The name that was meant, forgiving case, accents and spaces."""
    if typed in among:
        return typed
    wanted = alphabet(one_line(typed)[: LONGEST * 4])
    return next((name for name in among if alphabet(name) == wanted), None)


def whole_name(name: str, letter: str = r"\w") -> str:
    """A pattern that finds "Tam" but not "Tamsin". `letter` matches what would lengthen a word."""
    return f"(?<!{letter}){re.escape(name)}(?!{letter})"


def check_name(name: str, *, taken: Collection[str], reserved: Collection[str] = ()) -> None:
    shown = excerpt(name, LONGEST * 2)
    if not SHORTEST <= len(name) <= LONGEST:
        raise BadSetup(f"A name has {SHORTEST} to {LONGEST} characters; {shown} has {len(name)}.")
    if name != one_line(name):
        raise BadSetup(f"The name {shown} holds spare spaces or control characters.")
    if any(mark in name for mark in _FORBIDDEN):
        raise BadSetup(f"A name can't hold a comma, a double quote or a backslash: {shown}.")
    if word := find_name(name, (*RESERVED, *reserved)):
        raise BadSetup(f"{shown} can't be a name, because the game uses the word {word}.")
    if find_name(name, taken):
        raise BadSetup(f"The name {shown} is taken at this table. Case and accents don't count.")
