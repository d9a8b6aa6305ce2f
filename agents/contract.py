"""An agent keeps nothing between moves: all it knows is in the briefing."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from enum import StrEnum
from typing import Protocol, TypeVar

from agents.cuts import Cut, Squeeze
from arena.bot import Cue
from arena.menu import Menu, Move
from arena.red_lines import RedLine
from arena.values import value

K = TypeVar("K")


class Cause(StrEnum):
    """Why a fallback stands in for some or all of a move. An outage is never one."""

    ILLEGAL = "illegal"
    UNREADABLE = "unreadable"
    NO_RETRY = "no_retry"
    LATE = "late"
    # These two appear only in stored matches. Today both count as the platform's fault.
    CUT_SHORT = "cut_short"
    REJECTED = "rejected"

    @property
    def explanation(self) -> str:
        return {
            Cause.ILLEGAL: "its move broke the rules twice",
            Cause.UNREADABLE: "its reply could not be read, twice",
            Cause.CUT_SHORT: "its reply ran out of room, twice",
            Cause.REJECTED: "the provider rejected every form of its prompt",
            Cause.NO_RETRY: "its first try failed, and its share of the cap allowed no second",
            Cause.LATE: "no move came in time",
        }[self]

    @property
    def remedy(self) -> str:
        """For whoever runs the table, when there is something that they can do."""
        return "Raise the cap." if self is Cause.NO_RETRY else ""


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
class Briefing(Cue):
    """What a bot is given, and all that a model is told besides."""

    coaching: Coaching = Coaching()
    notes: str = ""
    # The start of the prompt, as the table committed to it. An upgrade must not reword it.
    prompt: str = ""
    # The agent's reasoning at its last move.
    thought: str = ""
    # The agent's own messages that were cut in its listeners' last prompts.
    cuts: tuple[Cut, ...] = ()
    # Most seats lost their whole move, so a reply with no move now counts as the platform's fault.
    is_asked_again: bool = False
    # How rivals did at earlier tables, by name. None if agents get no dossiers at this one.
    records: Mapping[str, str] | None = None


@value
class Reply:
    # Always legal on the briefing's menu.
    move: Move
    thought: str = ""
    notes: str = ""
    default: Cause | None = None
    retries: int = 0
    # The numbers of the orders that the agent says it followed.
    cited: tuple[int, ...] = ()
    # What the agent wanted and a red line changed.
    overruled: tuple[str, ...] = ()
    # Which of the seat's own texts the provider rejected, such as "its notes and order 2".
    withheld: str = ""
    # Messages to the agent that its prompt didn't hold whole, and its own that were too long.
    cuts: tuple[Cut, ...] = ()
    squeeze: Squeeze | None = None


def to_ask_again(models: Mapping[K, Hashable], lost: Collection[K]) -> list[K]:
    """The seats that lost their whole move, where most seats on the same model did too.

    So many failures point to the platform. `models` has the model of each seat that has one.
    """
    seats, losses = Counter(models.values()), Counter(models[seat] for seat in lost)
    return [seat for seat in lost if losses[models[seat]] > max(seats[models[seat]] / 2, 1)]


def is_lost(move: Move, default: str | None, menu: Menu) -> bool:
    """Whether a model's two tries gave nothing that could be played."""
    return default in (Cause.UNREADABLE, Cause.ILLEGAL) and move == menu.fallback()


class Agent(Protocol):
    def decide(self, briefing: Briefing) -> Reply: ...
