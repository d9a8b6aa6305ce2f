"""What the referee keeps between windows. All of it is public."""

from collections.abc import Sequence

from arena.chance import Chance
from arena.games.weapons.arms import Rack
from arena.games.weapons.board import COLOURS, STARTS, Colour, Square
from arena.games.weapons.rules import FRESH_HEALTH, WeaponsOptions
from arena.names import alphabetical
from arena.stages import Position
from arena.values import value


@value
class Fighter:
    player: str
    square: Square
    health: int
    macks: int
    weapons: Rack = ()
    # The turn of their latest death, while they are Dead.
    died: int | None = None

    @property
    def is_alive(self) -> bool:
        return self.health > 0

    @property
    def holds_gold(self) -> bool:
        return self.is_alive and COLOURS.get(self.square) is Colour.GOLD


@value
class Armoury:
    colour: Colour
    weapons: Rack = ()


@value
class State:
    options: WeaponsOptions
    # In alphabetical order, so that seats can't matter.
    fighters: tuple[Fighter, ...]
    armouries: tuple[Armoury, ...] = tuple(Armoury(colour) for colour in Colour)
    # The turns that have been played.
    played: int = 0
    # The windows of talk that have closed since.
    talked: int = 0
    over: bool = False

    @property
    def position(self) -> Position | None:
        if self.over:
            return None
        return (
            Position(self.turn, "talk", self.talked)
            if self.is_talking
            else Position(self.turn, "actions")
        )

    @property
    def players(self) -> tuple[str, ...]:
        """The Dead too, who can talk, give and buy."""
        return tuple(fighter.player for fighter in self.fighters)

    @property
    def turn(self) -> int:
        return self.played + 1

    @property
    def is_talking(self) -> bool:
        return self.talked < self.options.talk_windows


def opening_state(players: Sequence[str], options: WeaponsOptions, chance: Chance) -> State:
    squares = dict(zip(chance.shuffled(players, "squares"), STARTS, strict=False))
    fighters = (
        Fighter(name, squares[name], FRESH_HEALTH, options.start_macks)
        for name in alphabetical(players)
    )
    return State(options, tuple(fighters))
