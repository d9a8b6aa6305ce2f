"""What happens in a match, and the one filter that decides who learns of it."""

import re
from collections.abc import Callable, Iterable
from typing import ClassVar, Final, Literal

from arena.names import alphabetical
from arena.values import named_value

EVERYONE: Final = "everyone"
Audience = Literal["everyone"] | tuple[str, ...]

# Puts names in the order in which one reader is always shown them.
Arrange = Callable[[Iterable[str]], list[str]]
# The fields in which a player's name may stand among other words. Any other must be just the name,
# so that an organizer can hide it.
PROSE_FIELDS: Final = ("text", "line", "reason")

_TYPES: Final[dict[tuple[str, str], type["Event"]]] = {}


@named_value
class Event:
    """Defining a subclass in a game's folder is enough for that game to store and load it."""

    # Its name when stored. Unless it is given, it is the class's, as in "last_call".
    kind: ClassVar[str]
    # The versions of its game's rules that have it.
    versions: ClassVar[range] = range(1, 1_000)
    # A fleeting event never changes the standings, and is dropped from agents' memories later.
    fleeting: ClassVar[bool] = False
    # The game's summary of the situation covers it, so a transcript can leave it out.
    summarised: ClassVar[bool] = False

    audience: Audience

    def __init_subclass__(cls) -> None:
        if "kind" not in vars(cls):
            cls.kind = re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__).lower()
        # A dataclass with slots is made twice, and the second must replace the first.
        _TYPES[cls.__module__, cls.__qualname__] = cls

    @property
    def circle(self) -> Audience:
        """Whose conversation it belongs in. A public event may concern only a few."""
        return self.audience

    def narrate(self, arrange: Arrange) -> str:
        """The event in a sentence. Players' own words appear only as quoted strings."""
        raise NotImplementedError


def event_types_in(package: str, version: int) -> tuple[type[Event], ...]:
    """Those of a game's package, and those that the arena gives every game."""
    return tuple(
        type_
        for (module, _), type_ in _TYPES.items()
        if f"{module}.".startswith(f"{package}.") or module.rpartition(".")[0] == "arena"
        if version in type_.versions
    )


def told_plainly(event: Event) -> str:
    """The event narrated for a person, with names in alphabetical order."""
    return event.narrate(lambda names: list(alphabetical(names)))


def check_audiences(events: Iterable[Event], players: frozenset[str]) -> None:
    """A bare name is an easy slip, and would show Adam's secret to Ada."""
    for event in events:
        audience = event.audience
        if not (players.issuperset(audience) if type(audience) is tuple else audience == EVERYONE):
            raise TypeError(
                f"The audience of {type(event).__name__} must be EVERYONE or a tuple of players,"
                f" such as (player,), not {audience!r}."
            )


def visible(events: Iterable[Event], reader: str | None, *, over: bool = False) -> list[Event]:
    """The events that a player, or a spectator (None), may see. The end unseals them all."""
    return [
        event for event in events if over or event.audience == EVERYONE or reader in event.audience
    ]


def dealt(events: Iterable[Event], readers: Iterable[str]) -> dict[str, list[Event]]:
    """What `visible` gives each reader, in one pass."""
    shares: dict[str, list[Event]] = {reader: [] for reader in readers}
    for event in events:
        for reader in shares if event.audience == EVERYONE else event.audience:
            shares[reader].append(event)
    return shares
