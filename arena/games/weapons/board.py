"""Squares, distances and Colours."""

from enum import StrEnum
from typing import Final, NamedTuple

# The highest coordinate.
EDGE: Final = 30
# How far a Colour spreads from its centre.
SPREAD: Final = 2


class Square(NamedTuple):
    x: int
    y: int

    def __str__(self) -> str:
        return f"({self.x},{self.y})"

    def distance(self, other: "Square") -> int:
        return max(abs(self.x - other.x), abs(self.y - other.y))

    def around(self, reach: int) -> tuple["Square", "Square"]:
        """The lowest and the highest corner of the squares within reach."""
        return (
            Square(max(self.x - reach, 0), max(self.y - reach, 0)),
            Square(min(self.x + reach, EDGE), min(self.y + reach, EDGE)),
        )

    def towards(self, goal: "Square", reach: int) -> "Square":
        """The square within reach that is nearest to the goal."""
        low, high = self.around(reach)
        return Square(min(max(goal.x, low.x), high.x), min(max(goal.y, low.y), high.y))


class Colour(StrEnum):
    GOLD = "Gold"
    RED = "Red"
    BLUE = "Blue"
    GREEN = "Green"
    VIOLET = "Violet"


CENTRES: Final = {
    Colour.GOLD: Square(15, 15),
    Colour.RED: Square(8, 8),
    Colour.BLUE: Square(22, 8),
    Colour.GREEN: Square(8, 22),
    Colour.VIOLET: Square(22, 22),
}
# A table of n players is dealt the first n.
STARTS: Final = (
    *(Square(3, 3), Square(27, 27), Square(27, 3), Square(3, 27)),
    *(Square(15, 3), Square(15, 27), Square(3, 15), Square(27, 15)),
)
COLOURS: Final = {
    Square(centre.x + right, centre.y + down): colour
    for colour, centre in CENTRES.items()
    for right in range(-SPREAD, SPREAD + 1)
    for down in range(-SPREAD, SPREAD + 1)
}


def located(square: Square) -> str:
    """'(15,15) on Gold'."""
    return f"{square} on {COLOURS[square]}" if square in COLOURS else str(square)
