"""The legal moves of one player in one window."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, TypeVar

from arena.errors import IllegalMove
from arena.names import LONGEST, find_name
from arena.schema import Schema
from arena.text import counted, excerpt, listed
from arena.values import value

T = TypeVar("T")

# A move is the JSON object that the record holds. {} is always legal.
Move = Mapping[str, Any]
LISTS: Final = (list, tuple)
SPARE_ITEMS: Final = 4


class Passed(dict[str, Any]):
    """A move that came out of this menu's check, so that the referee needn't check it again."""

    __slots__ = ("menu",)
    menu: "Menu"

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy may be changed, so it is a plain move again.
        return dict, (dict(self),)


@dataclass(slots=True)
class Checked:
    """A move as far as it was legal, with the fallback standing in for the rest."""

    move: dict[str, Any] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    # Choices that were left out. The move is legal, but the rules will choose for the player.
    omissions: list[str] = field(default_factory=list)
    # What the player wanted and a red line changed. Nobody's fault, and no reason to ask again.
    overruled: list[str] = field(default_factory=list)

    def read_list(
        self, raw: Move, part: str, limit: int, read: Callable[[object], T]
    ) -> list[T] | None:
        """The legal items of one part; None if it was left out or all of its items are illegal."""
        items = raw.get(part)
        if items is None:
            return None
        if not isinstance(items, LISTS):
            self.problems.append(f"{part} must be a list.")
            return None
        if len(items) > limit:
            most = counted(limit, "item")
            self.problems.append(f"{part} takes at most {most}, not {len(items)}.")
            # Illegal items don't count towards the limit, so read a few more, but not all.
            items = items[: limit + SPARE_ITEMS]
        legal: list[T] = []
        for number, item in enumerate(items, 1):
            if len(legal) == limit:
                break
            try:
                legal.append(read(item))
            except IllegalMove as reason:
                self.problems.append(f"{part}, item {number}: {reason}")
        return legal if legal or not items else None


@value
class Roster:
    """Whom a player can name."""

    me: str
    # In this reader's own order, so that taking the first name offered favours no seat.
    rivals: tuple[str, ...]
    out: tuple[str, ...] = ()

    def rival(self, typed: object) -> str:
        if not isinstance(typed, str):
            raise IllegalMove("a player is named by a string.")
        if name := find_name(typed, self.rivals):
            return name
        if find_name(typed, (self.me,)):
            raise IllegalMove(f"{self.me} is you; name another player.")
        if name := find_name(typed, self.out):
            raise IllegalMove(f"{name} is out of the game.")
        shown = excerpt(typed, LONGEST)
        raise IllegalMove(f"no player is called {shown}. Name {listed(self.rivals, 'or')}.")


class Menu(ABC):
    """Subclasses are frozen dataclasses, so that a menu can be compared and narrowed."""

    __slots__ = ()

    @abstractmethod
    def parts(self) -> dict[str, Schema]:
        """The JSON schema of each part of a move."""

    def parts_for_a_model(self) -> dict[str, Schema]:
        """The same moves, spelled so that any provider takes the schema. `check` reads both."""
        return self.parts()

    @abstractmethod
    def instructions(self) -> str:
        """What the player is asked to do now."""

    def sketch(self) -> str:
        """The parts of a usual move, as in a JSON object, if a model is helped by seeing one."""
        return ""

    @abstractmethod
    def check(self, raw: Move) -> Checked:
        """Never raises. Checking the move that comes back finds no problem and changes nothing."""

    def wasted(self, move: Move) -> list[str]:
        """The parts of a checked move that the rules let by and are sure to drop."""
        return []

    def passed(self, checked: Checked) -> Passed:
        """The move, marked as legal. `checked` must come from this menu's `check`."""
        move = Passed(checked.move)
        move.menu = self
        return move

    def fallback(self) -> Move:
        return self.check({}).move
