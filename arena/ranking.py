"""Tiebreak chains that can say which link decided, and the standings they produce."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from arena.values import value

T = TypeVar("T")

# Best first. Players who tie share a tuple.
Placings = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Link(Generic[T]):
    name: str
    # The lower measure is picked first.
    measure: Callable[[T], int | str]


class Chain(Generic[T]):
    def __init__(self, *links: Link[T]) -> None:
        self.links = links
        self.names = tuple(link.name for link in links)

    def order(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda item: [link.measure(item) for link in self.links])

    def placed(self, items: Iterable[T]) -> list[tuple[int, T, str | None]]:
        """Best first: its place, which equals share; the item; the link that put it lower."""
        rows: list[tuple[int, T, str | None]] = []
        for number, item in enumerate(self.order(items), start=1):
            link = self.decided_by(rows[-1][1], item) if rows else None
            rows.append((rows[-1][0] if rows and not link else number, item, link))
        return rows

    def scored(
        self, items: Iterable[T], score: Callable[[T], int]
    ) -> list[tuple[int, T, str | None]]:
        """As `placed`, but naming a link only where the score shown doesn't explain the place."""
        rows = self.placed(items)
        return [
            (place, item, link if link and score(item) == score(rows[number - 1][1]) else None)
            for number, (place, item, link) in enumerate(rows)
        ]

    def decided_by(self, one: T, other: T) -> str | None:
        """The first link that tells the two apart."""
        for link in self.links:
            if link.measure(one) != link.measure(other):
                return link.name
        return None


def foremost(counts: Mapping[str, int]) -> list[str]:
    """All who have the most."""
    most = max(counts.values())
    return [name for name, count in counts.items() if count == most]


@value
class Standing:
    """One public row of the leaderboard."""

    player: str
    # None until something has been scored.
    place: int | None
    score: int
    # Will never move again.
    out: bool = False
    # Would go out if the next cut came now.
    at_risk: bool = False
    # Why the player fell below the row above, when their scores were equal.
    tiebreak: str | None = None
    # A word or two more, such as "Dead" for one who may yet be revived.
    remark: str = ""
