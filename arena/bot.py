"""Players with one fixed idea, which need no model. These two can play any game."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from random import Random as Dice
from typing import TYPE_CHECKING, ClassVar

from arena.actions import ActionMenu
from arena.events import EVERYONE
from arena.menu import Menu, Move
from arena.random_moves import random_move
from arena.talk import Said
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


def answer_once(cue: Cue, text: str, *, ignoring: Collection[str] = ()) -> list[Move]:
    """For a bot that reads no prose: a message to one who has written to it and had no answer."""
    assert isinstance(cue.menu, ActionMenu)
    memory, me = cue.view.memory, cue.view.me
    tonight = (event for window in memory.tonight for event in window if isinstance(event, Said))
    earlier = (said for night in memory.dealings for said in night.talk)
    private = [said for said in (*earlier, *tonight) if said.audience != EVERYONE]
    answered = {name for said in private if said.speaker == me for name in said.listeners}
    writers = {said.speaker for said in private} - {*answered, *ignoring}
    first = next((name for name in cue.menu.roster.rivals if name in writers), None)
    return [{"to": [first], "text": text}] if first else []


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
