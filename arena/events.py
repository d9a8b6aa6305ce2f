"""What happens in a match, and the one filter that decides who learns of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, Final, Literal

from arena.names import alphabetical

EVERYONE: Final = "everyone"
Audience = Literal["everyone"] | tuple[str, ...]

# Puts names in the order in which one reader is always shown them.
Arrange = Callable[[Iterable[str]], list[str]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    kind: ClassVar[str]
    # It fades from an agent's memory; the agent's notes keep what mattered.
    fleeting: ClassVar[bool] = False
    # The game's summary of the situation covers it, so a transcript can leave it out.
    summarised: ClassVar[bool] = False

    audience: Audience

    def narrate(self, arrange: Arrange) -> str:
        """The event in a sentence. Players' own words appear only as quoted strings."""
        raise NotImplementedError


def told_plainly(event: Event) -> str:
    """For a person, who needs no order of names of their own."""
    return event.narrate(lambda names: list(alphabetical(names)))


def visible(events: Iterable[Event], reader: str | None, *, over: bool = False) -> list[Event]:
    """The events that a player, or a spectator (None), may see. The end unseals them all."""
    return [
        event for event in events if over or event.audience == EVERYONE or reader in event.audience
    ]
