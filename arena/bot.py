"""Players with one fixed idea, which need no model. These two can play any game."""

from abc import ABC, abstractmethod
from random import Random as Dice
from typing import TYPE_CHECKING, ClassVar

from arena.menu import Menu, Move
from arena.random_moves import random_move
from arena.values import value

if TYPE_CHECKING:
    from arena.game import View


@value
class Cue:
    """All that a bot is given for one move. It keeps nothing between moves."""

    view: "View"
    # Already narrowed by the red lines.
    menu: Menu
    # This seat's own seed, for whatever it draws at random.
    seed: str


class Bot(ABC):
    # Shown to a coach who is picking a temperament.
    idea: ClassVar[str]

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def move(self, cue: Cue) -> Move: ...


class Idle(Bot):
    idea = "Does nothing at all."

    def move(self, cue: Cue) -> Move:
        return {}


class Random(Bot):
    idea = "Makes a legal move at random, and says nothing."

    def move(self, cue: Cue) -> Move:
        assert cue.view.window
        return random_move(
            cue.menu, Dice(f"{cue.seed} {cue.view.window.night} {cue.view.window.title}")
        )
