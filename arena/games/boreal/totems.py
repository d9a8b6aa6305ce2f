"""The six kinds of totem, and piles of them."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Final

from arena.text import listed


class Totem(StrEnum):
    SUSTENANCE = "sustenance"
    HUNGER = "hunger"
    WARMTH = "warmth"
    PROTECTION = "protection"
    REPAIR = "repair"
    JOY = "joy"


Pile = tuple[Totem, ...]

# Quicker than calling the enum.
TOTEMS: Final = {totem.value: totem for totem in Totem}
# The tribe hears of a gift of either as feeding.
FOODS: Final = (Totem.SUSTENANCE, Totem.HUNGER)
MOST_HELD: Final = 8
_RANKS: Final = {totem: rank for rank, totem in enumerate(Totem)}


def pile(totems: Iterable[Totem]) -> Pile:
    """Sorted by kind, so that it doesn't show which came first, or from whom."""
    return tuple(sorted(totems, key=_RANKS.__getitem__))


def described(totems: Iterable[Totem]) -> str:
    """'3 sustenance and 2 joy'."""
    counts = Counter(pile(totems))
    return listed(f"{count} {totem}" for totem, count in counts.items()) if counts else "nothing"
