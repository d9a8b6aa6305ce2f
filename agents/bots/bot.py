from abc import ABC, abstractmethod
from typing import ClassVar

from agents.contract import Briefing, Reply
from arena.menu import Move


class Bot(ABC):
    """A name and one idea."""

    # Shown to a coach who is picking a temperament.
    idea: ClassVar[str]

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def move(self, briefing: Briefing) -> Move: ...

    def decide(self, briefing: Briefing) -> Reply:
        # The menu has the last word, so whatever narrows it binds a bot too.
        checked = briefing.menu.check(self.move(briefing))
        return Reply(briefing.menu.passed(checked), overruled=tuple(checked.overruled))


class Idle(Bot):
    """For any game in which doing nothing is a way to play."""

    idea = "Does nothing at all."

    def move(self, briefing: Briefing) -> Move:
        return {}
