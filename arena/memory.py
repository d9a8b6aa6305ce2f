"""What one player has been told, as far as an agent is reminded of it."""

from collections.abc import Iterable

from arena.events import Event, visible
from arena.values import value


@value
class Memory:
    # The events of the start belong to night 0.
    night: int = 0
    # What lasts from earlier nights, and all of the latest dawn.
    past: tuple[Event, ...] = ()
    # This night so far, window by window. By day it is the night just gone.
    tonight: tuple[tuple[Event, ...], ...] = ()

    @property
    def events(self) -> list[Event]:
        return [event for events in (self.past, *self.tonight) for event in events]

    def after(self, night: int, events: Iterable[Event], reader: str) -> "Memory":
        """With the reader's share of one more window's events."""
        return self.on(night).hearing(visible(events, reader))

    def hearing(self, share: Iterable[Event]) -> "Memory":
        """With one more window of the same night, whose events have been filtered already."""
        return Memory(self.night, self.past, (*self.tonight, tuple(share)))

    def on(self, night: int) -> "Memory":
        """As that night finds it."""
        if night == self.night:
            return self
        *earlier, dawn = (self.past, *self.tonight)
        lasting = [event for events in earlier for event in events if not event.fleeting]
        return Memory(night, (*lasting, *dawn))
