"""Who should give how much, going by who has been seen to give.

To declare its totems would give a bot's role away. So each gives one in the Morning, as a show of
hands, and those who gave in the last window share out what is still wanted.
"""

from typing import Final, NamedTuple

from arena.games.boreal.bots.square import Square
from arena.games.boreal.rules import StageName
from arena.games.boreal.tally import SURPLUS

# The most that a giver can be hoped to add in one more window.
MORE_REMEDY: Final = 3
MORE_FOOD: Final = 2


class Drive(NamedTuple):
    """How the giving towards one need stands."""

    given: int
    # Those who gave in the last window with any gifts, in the order announced.
    hands: list[str]

    def can_reach(self, need: int, each: int) -> bool:
        return self.given + each * len(self.hands) >= need

    def part(self, player: str, wanted: int) -> int:
        """An even part of what is lacking. The first hands take the odd ones."""
        if player not in self.hands or wanted <= self.given:
            return 0
        each, odd = divmod(wanted - self.given, len(self.hands))
        return each + (self.hands.index(player) < odd)


def drive(square: Square, deed: str) -> Drive:
    windows = [{g.player: getattr(g, deed) for g in told.givings} for told in square.announced]
    hands = [name for latest in windows[-1:] for name, gifts in latest.items() if gifts]
    return Drive(sum(sum(gifts.values()) for gifts in windows), hands)


def is_in_reach(square: Square) -> bool:
    """Whether the crisis can still be met, once the Morning has shown who can help."""
    needs = square.needs
    if needs.is_famine:
        return drive(square, "fed").can_reach(needs.required_food + square.wolves, MORE_FOOD)
    return drive(square, "contributed").can_reach(needs.points, MORE_REMEDY)


def food_share(square: Square, player: str) -> int:
    if square.stage is StageName.MORNING:
        return 1
    wanted = square.needs.food + _margin(square, "food")
    if square.needs.is_famine and is_in_reach(square):
        wanted += square.needs.points + SURPLUS
    return drive(square, "fed").part(player, wanted)


def remedy_share(square: Square, player: str) -> int:
    if square.needs.is_famine:
        return 0
    if square.stage is StageName.MORNING:
        return 1
    # A wider margin than for food, since a remedy that is kept mostly takes up room.
    wanted = square.needs.points + SURPLUS + square.wolves + _margin(square, "remedy")
    return drive(square, "contributed").part(player, wanted) if is_in_reach(square) else 0


def _margin(square: Square, need: str) -> int:
    """Some of the gifts are the wolves', and count for nothing or less."""
    return 2 * square.wolves + square.dice.below(square.wolves + 1, need)
