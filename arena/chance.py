"""Chance as a function of the seed and a label.

Nothing here keeps a position in a stream, so a draw never depends on the draws before it, on
the order of seats, or on the Python version.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")
Label = str | int


@dataclass(frozen=True, slots=True)
class Chance:
    seed: str = field(repr=False)

    def within(self, *label: Label) -> "Chance":
        """An independent source, whose seed tells nothing about this one's."""
        return Chance(self._digest(label).hex())

    def lot(self, *label: Label) -> int:
        """A 256-bit ticket. Sort by it to settle a tie."""
        return int.from_bytes(self._digest(label))

    def below(self, limit: int, *label: Label) -> int:
        return self.lot(*label) % limit

    def pick(self, items: Sequence[T], *label: Label) -> T:
        return items[self.below(len(items), *label)]

    def shuffled(self, names: Iterable[str], *label: Label) -> tuple[str, ...]:
        """The same order, whatever order the names come in."""
        return tuple(sorted(names, key=lambda name: self._digest((*label, name))))

    def _digest(self, label: tuple[Label, ...]) -> bytes:
        # Names can't hold a control character, so two labels never join into the same text.
        return sha256("\x1f".join((self.seed, *map(str, label))).encode()).digest()
