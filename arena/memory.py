"""What one player has been told, as far as an agent is reminded of it."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from arena.events import EVERYONE, Event, visible
from arena.talk import Said
from arena.values import value

# More private messages than a prompt ever recalls.
MOST_DEALINGS: Final = 120


class Dealings(NamedTuple):
    """The private messages that one player sent and was sent in one night."""

    night: int
    talk: tuple[Said, ...]


@value
class Memory:
    # The events of the start belong to night 0.
    night: int = 0
    # What lasts from earlier nights, and all of the latest dawn.
    past: tuple[Event, ...] = ()
    # This night so far, window by window. By day it is the night just gone.
    tonight: tuple[tuple[Event, ...], ...] = ()
    # From earlier nights, oldest first.
    dealings: tuple[Dealings, ...] = ()

    @property
    def events(self) -> list[Event]:
        return [event for events in (self.past, *self.tonight) for event in events]

    def after(self, night: int, events: Iterable[Event], reader: str) -> "Memory":
        """With the reader's share of one more window's events."""
        return self.on(night).hearing(visible(events, reader))

    def hearing(self, share: Iterable[Event]) -> "Memory":
        """With one more window of the same night, whose events have been filtered already."""
        return Memory(self.night, self.past, (*self.tonight, tuple(share)), self.dealings)

    def on(self, night: int) -> "Memory":
        """As that night finds it."""
        if night == self.night:
            return self
        *earlier, dawn = (self.past, *self.tonight)
        lasting = [event for events in earlier for event in events if not event.fleeting]
        return Memory(night, (*lasting, *dawn), (), self._with_tonights_dealings())

    def _with_tonights_dealings(self) -> tuple[Dealings, ...]:
        private = [
            event
            for events in self.tonight
            for event in events
            if isinstance(event, Said) and event.audience != EVERYONE
        ]
        kept, room = [], MOST_DEALINGS
        for night, talk in reversed((*self.dealings, Dealings(self.night, tuple(private)))):
            if talk and room > 0:
                kept.append(Dealings(night, talk[-room:]))
                room -= len(talk)
        return tuple(reversed(kept))
