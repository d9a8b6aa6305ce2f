"""What one player has been told, as far as an agent is reminded of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Final, NamedTuple

from arena.events import EVERYONE, Event, visible
from arena.talk import Said
from arena.values import value

# More private messages than a prompt ever recalls.
MOST_DEALINGS: Final = 120
# Talk between two gets this many times the share of talk in groups. Deals are made there.
TWOSOME_SHARES: Final = 3
# About how many characters name a message's speaker and listeners.
ADDRESS: Final = 15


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
        nights = (*self.dealings, Dealings(self.night, tuple(private)))
        dated = [(night, said) for night, talk in nights for said in talk]
        if len(dated) > MOST_DEALINGS:
            kept = order_to_keep([said for _, said in dated])[:MOST_DEALINGS]
            dated = [dated[place] for place in sorted(kept)]
        return tuple(
            Dealings(night, tuple(said for _, said in talk))
            for night, talk in groupby(dated, key=itemgetter(0))
        )


def order_to_keep(private_talk: Sequence[Said]) -> list[int]:
    """The places of one player's messages. Correspondents take turns, each with their newest first.

    So a rival's chatter can push out only the player's dealings with that rival.
    """
    taken: Counter[frozenset[str]] = Counter()
    turns = {}
    for place, said in reversed(list(enumerate(private_talk))):
        is_twosome, length = len(said.listeners) == 1, len(said.text) + ADDRESS
        # Talk in groups counts against its speaker, who could otherwise open many groups.
        share = frozenset(said.audience if is_twosome else [said.speaker])
        # By its middle, so that a long deal doesn't wait behind everyone's short remarks.
        turns[place] = (taken[share] + length // 2) * (1 if is_twosome else TWOSOME_SHARES)
        taken[share] += length
    return sorted(turns, key=turns.__getitem__)
