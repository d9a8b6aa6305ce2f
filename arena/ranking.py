"""Rankings with tiebreaks, which can say what decided a place, and the standings they give."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from arena.names import alphabet
from arena.values import value

T = TypeVar("T")

# Best first. Players who tie share a tuple.
Placings = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Criterion(Generic[T]):
    name: str
    # The lower measure is picked first.
    measure: Callable[[T], int | str]


class Ranking(Generic[T]):
    """Orders items by the first criterion, and breaks each tie by the next."""

    def __init__(self, *criteria: Criterion[T]) -> None:
        self.criteria = criteria
        self.names = tuple(criterion.name for criterion in criteria)

    def order(self, items: Iterable[T]) -> list[T]:
        return sorted(
            items, key=lambda item: [criterion.measure(item) for criterion in self.criteria]
        )

    def placed(self, items: Iterable[T]) -> list[tuple[int, T, str | None]]:
        """Best first: the place (shared in a tie), the item, and the criterion that it lost on."""
        rows: list[tuple[int, T, str | None]] = []
        for number, item in enumerate(self.order(items), start=1):
            criterion = self.decided_by(rows[-1][1], item) if rows else None
            rows.append((rows[-1][0] if rows and not criterion else number, item, criterion))
        return rows

    def scored(
        self, items: Iterable[T], score: Callable[[T], int]
    ) -> list[tuple[int, T, str | None]]:
        """As `placed`, but a criterion is named only where it broke a tie on the score."""
        rows = self.placed(items)
        return [
            (
                place,
                item,
                criterion if criterion and score(item) == score(rows[number - 1][1]) else None,
            )
            for number, (place, item, criterion) in enumerate(rows)
        ]

    def decided_by(self, one: T, other: T) -> str | None:
        """The first criterion that tells the two apart."""
        for criterion in self.criteria:
            if criterion.measure(one) != criterion.measure(other):
                return criterion.name
        return None


def foremost(counts: Mapping[str, int]) -> list[str]:
    """The names with the highest count."""
    most = max(counts.values())
    return [name for name, count in counts.items() if count == most]


@value
class Standing:
    """One public row of the leaderboard."""

    player: str
    # None until something has been scored.
    place: int | None
    score: int
    # The player will never move again.
    out: bool = False
    # The player would go out if the next cut came now.
    at_risk: bool = False
    # Why the player fell below the row above, when their scores were equal.
    tiebreak: str | None = None
    # A short status, such as "Dead" for a player who may yet be revived.
    remark: str = ""


def by_score(
    scores: Mapping[str, int], *, placed: bool = True, still_in: Collection[str] | None = None
) -> tuple[Standing, ...]:
    """The highest score first, with ties shared. Until `placed`, nobody has a place.

    If `still_in` is given, the others are out, and come after them.
    """
    still_in = scores if still_in is None else still_in
    ranked = [
        (name not in still_in, -score, alphabet(name), name) for name, score in scores.items()
    ]
    rows: list[Standing] = []
    places: dict[tuple[bool, int], int] = {}
    for number, (out, rank, _, name) in enumerate(sorted(ranked), start=1):
        place = places.setdefault((out, rank), number)
        rows.append(Standing(name, place if placed else None, scores[name], out))
    return tuple(rows)
