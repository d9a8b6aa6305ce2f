"""The part of a player's events that is kept for their agent's prompts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Final, NamedTuple

from arena.events import EVERYONE, Event, visible
from arena.talk import Said
from arena.values import value

# The private messages kept from earlier nights. No prompt has room for this many.
MOST_DEALINGS: Final = 120
# One-to-one talk gets this many times the room of group talk, because deals are made there.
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
    # The events of earlier nights that aren't fleeting, and every event of the latest dawn.
    past: tuple[Event, ...] = ()
    # This night so far, window by window. By day it is the night just gone.
    tonight: tuple[tuple[Event, ...], ...] = ()
    # Private talk from earlier nights, oldest first.
    dealings: tuple[Dealings, ...] = ()

    @property
    def events(self) -> list[Event]:
        return [event for events in (self.past, *self.tonight) for event in events]

    def after(self, night: int, events: Iterable[Event], reader: str) -> "Memory":
        """This memory, plus what the reader may see of one more window's events."""
        return self.on(night).hearing(visible(events, reader))

    def hearing(self, share: Iterable[Event]) -> "Memory":
        """This memory, plus one more window of the same night. `share` is filtered already."""
        return Memory(self.night, self.past, (*self.tonight, tuple(share)), self.dealings)

    def on(self, night: int) -> "Memory":
        """This memory as it stands on that night. A new night drops old fleeting events."""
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
        if not private:
            return self.dealings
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
    """Indexes into one player's private messages, with the most worth keeping first.

    Each correspondent gets an even share, newest messages first. So a rival's chatter can push
    out only the player's talk with that rival.
    """
    taken: Counter[frozenset[str]] = Counter()
    turns = {}
    for place, said in reversed(list(enumerate(private_talk))):
        is_twosome, length = len(said.listeners) == 1, len(said.text) + ADDRESS
        # Talk in groups counts against its speaker, who could otherwise open many groups.
        share = frozenset(said.audience if is_twosome else [said.speaker])
        # Rank a message by its midpoint, so that a long deal isn't put behind every short remark.
        turns[place] = (taken[share] + length // 2) * (1 if is_twosome else TWOSOME_SHARES)
        taken[share] += length
    return sorted(turns, key=turns.__getitem__)
