"""An agent keeps nothing between moves: all it knows is in the briefing."""

from enum import StrEnum
from typing import Protocol

from agents.cuts import Cut, Squeeze
from arena.game import View
from arena.menu import Menu, Move
from arena.red_lines import RedLine
from arena.values import value


class Cause(StrEnum):
    """Why a fallback stands in for some or all of a move. An outage is never one."""

    ILLEGAL = "illegal"
    UNREADABLE = "unreadable"
    CUT_SHORT = "cut_short"
    REJECTED = "rejected"
    NO_RETRY = "no_retry"

    @property
    def explanation(self) -> str:
        return {
            Cause.ILLEGAL: "its move broke the rules twice",
            Cause.UNREADABLE: "its reply could not be read, twice",
            Cause.CUT_SHORT: "its reply ran out of room, twice",
            Cause.REJECTED: "the provider rejected every form of its prompt",
            Cause.NO_RETRY: "its first try failed, and its share of the cap allowed no second",
        }[self]

    @property
    def remedy(self) -> str:
        """For whoever runs the table, when there is something that they can do."""
        return {
            Cause.CUT_SHORT: "Raise NIGHTPACT_REPLY_TOKENS, or lower NIGHTPACT_REASONING.",
            Cause.REJECTED: "Check that the model's context holds NIGHTPACT_PROMPT_TOKENS.",
            Cause.NO_RETRY: "Raise the cap.",
        }.get(self, "")


@value
class Coaching:
    """All that a coach has told their agent, as it stood at dusk."""

    # Numbered from 1, oldest first.
    orders: tuple[str, ...] = ()
    # What else the coach said that day. Only nights that were frozen before plans hold any.
    asides: tuple[str, ...] = ()
    red_lines: tuple[RedLine, ...] = ()
    # What the agent agreed with its coach that day, for this night only.
    plan: str = ""


@value
class Briefing:
    view: View
    # Already narrowed by the red lines.
    menu: Menu
    # This seat's own, for any chance that the agent wants.
    seed: str
    coaching: Coaching = Coaching()
    notes: str = ""
    # The opening that its table has committed to, which an upgrade must not reword.
    prompt: str = ""
    # From its last move.
    thought: str = ""
    # Its own messages that were cut in its listeners' last prompts.
    cuts: tuple[Cut, ...] = ()


@value
class Reply:
    # Always legal on the briefing's menu.
    move: Move
    thought: str = ""
    notes: str = ""
    default: Cause | None = None
    retries: int = 0
    # The numbers of the orders that it says it followed.
    cited: tuple[int, ...] = ()
    # What it wanted and a red line changed.
    overruled: tuple[str, ...] = ()
    # What was kept out of its prompt because the provider would not take it.
    withheld: str = ""
    # The messages to it that its prompt had no room for.
    cuts: tuple[Cut, ...] = ()
    squeeze: Squeeze | None = None


class Agent(Protocol):
    def decide(self, briefing: Briefing) -> Reply: ...
