"""An agent keeps nothing between moves: all it knows is in the briefing."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from arena.game import View
from arena.menu import Menu, Move


class Cause(StrEnum):
    """Why a fallback stands in for some or all of a move. An outage is never one."""

    ILLEGAL = "illegal"
    UNREADABLE = "unreadable"
    CUT_SHORT = "cut_short"
    REJECTED = "rejected"

    @property
    def explanation(self) -> str:
        return {
            Cause.ILLEGAL: "its move broke the rules twice",
            Cause.UNREADABLE: "its reply could not be read, twice",
            Cause.CUT_SHORT: "its reply ran out of room, twice",
            Cause.REJECTED: "the provider rejected every form of its prompt",
        }[self]


@dataclass(frozen=True, slots=True)
class Briefing:
    view: View
    menu: Menu
    # This seat's own, for any chance that the agent wants.
    seed: str
    orders: tuple[str, ...] = ()
    notes: str = ""


@dataclass(frozen=True, slots=True)
class Reply:
    # Always legal on the briefing's menu.
    move: Move
    thought: str = ""
    notes: str = ""
    default: Cause | None = None
    retries: int = 0


class Agent(Protocol):
    def decide(self, briefing: Briefing) -> Reply: ...
