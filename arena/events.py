"""What happens in a match, and the one filter that decides who learns of it."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Final, Literal

from arena.names import alphabetical
from arena.values import named_value

EVERYONE: Final = "everyone"
Audience = Literal["everyone"] | tuple[str, ...]

# Puts names in the order in which one reader is always shown them.
Arrange = Callable[[Iterable[str]], list[str]]


@named_value
class Event:
    kind: ClassVar[str]
    # A fleeting event never changes the standings, and is dropped from agents' memories later.
    fleeting: ClassVar[bool] = False
    # The game's summary of the situation covers it, so a transcript can leave it out.
    summarised: ClassVar[bool] = False

    audience: Audience

    @property
    def circle(self) -> Audience:
        """Whose conversation it belongs in. A public event may concern only a few."""
        return self.audience

    def narrate(self, arrange: Arrange) -> str:
        """The event in a sentence. Players' own words appear only as quoted strings."""
        raise NotImplementedError


def told_plainly(event: Event) -> str:
    """The event narrated for a person, with names in alphabetical order."""
    return event.narrate(lambda names: list(alphabetical(names)))


def visible(events: Iterable[Event], reader: str | None, *, over: bool = False) -> list[Event]:
    """The events that a player, or a spectator (None), may see. The end unseals them all."""
    return [
        event for event in events if over or event.audience == EVERYONE or reader in event.audience
    ]


def dealt(events: Iterable[Event], readers: Iterable[str]) -> dict[str, list[Event]]:
    """What `visible` gives each reader, in one pass."""
    shares: dict[str, list[Event]] = {reader: [] for reader in readers}
    for event in events:
        if isinstance(audience := event.audience, str):
            for share in shares.values():
                share.append(event)
        else:
            for reader in audience:
                shares[reader].append(event)
    return shares
