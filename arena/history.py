"""One reader's events, sorted into rounds. Presenters and bots all read a match this way."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from arena.events import Event
from arena.talk import Said

E = TypeVar("E", bound=Event)
Opening = TypeVar("Opening", bound=Event)
RoundT = TypeVar("RoundT", bound="Round[Any]")


class Round(Generic[Opening]):
    """A game subclasses it, names the event that it `opens_with`, and adds what it often asks."""

    opens_with: ClassVar[type[Event]]

    def __init__(self, opening: Opening, events: Iterable[Event] = ()) -> None:
        self.opening = opening
        # In the order in which they happened.
        self.events = list(events)
        # The next round's opening, once there is one.
        self.closing: Opening | None = None

    @classmethod
    def read(cls, events: Iterable[Event]) -> list[Self]:
        """Whatever comes before the first opening is left out."""
        rounds: list[Self] = []
        current: list[Event] = []
        for event in events:
            if type(event) is cls.opens_with:
                rounds.append(cls(cast(Opening, event)))
                current = rounds[-1].events
            else:
                current.append(event)
        for one, following in pairwise(rounds):
            one.closing = following.opening
        return rounds

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Round) and self._told == other._told

    @property
    def night(self) -> int:
        raise NotImplementedError

    @property
    def is_over(self) -> bool:
        return self.closing is not None

    def all(self, type_: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, type_)]

    def last(self, type_: type[E]) -> E | None:
        return next((event for event in reversed(self.events) if isinstance(event, type_)), None)

    @property
    def _told(self) -> list[Event | None]:
        """Talk makes no round a different one."""
        deeds = (event for event in self.events if type(event) is not Said)
        return [self.opening, *deeds, self.closing]


def every(type_: type[E]) -> cached_property[list[E]]:
    """An attribute for a subclass of `Round`: all its events of this type."""
    return cached_property(lambda self: self.all(type_))


def latest(type_: type[E]) -> cached_property[E | None]:
    """The same, for an event that happens once at most."""
    return cached_property(lambda self: self.last(type_))


def among(rounds: Iterable[Round[Any]], type_: type[E]) -> list[E]:
    return [event for one in rounds for event in one.all(type_)]


def last_night(rounds: Sequence[RoundT]) -> list[RoundT]:
    """The finished rounds of the latest night that has any."""
    over = [one for one in rounds if one.is_over]
    return [one for one in over if one.night == over[-1].night]
