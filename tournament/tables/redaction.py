"""What the organizer has hidden, taken out before anything public is worked out or shown."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Final

from arena import chain
from arena.events import PROSE_FIELDS
from tournament.tables.models import Seat

HIDDEN_MESSAGE: Final = "(hidden by the organizer)"
# A shorter hidden text is matched only whole, as it could turn up inside innocent words.
SHORTEST_QUOTATION: Final = 5


def message_digest(text: str) -> str:
    return chain.digest_of(text)[:16]


def seat_number(seats: Sequence[Seat], seat: Seat) -> int:
    return seats.index(seat) + 1


def _mention(name: str) -> re.Pattern[str]:
    alone = rf"(?<![a-z]){re.escape(name)}(?![a-z])"
    return re.compile(alone if len(name) < SHORTEST_QUOTATION else re.escape(name), re.IGNORECASE)


class Redaction:
    """Only `visibility` makes one. `seats` are all the table's, or none to hide no name."""

    def __init__(self, messages: Iterable[str] = (), seats: Sequence[Seat] = ()) -> None:
        self._messages = sorted(messages, key=len, reverse=True)
        self._aliases = {
            seat.name: f"[seat {seat_number(seats, seat)}]" for seat in seats if seat.name_hidden
        }
        self._mentions = [(_mention(name), alias) for name, alias in self._aliases.items()]

    @property
    def hidden(self) -> tuple[object, ...]:
        """All that is hidden, for use as a cache key. Empty if nothing is."""
        return (*self._messages, *self._aliases.items())

    def name(self, name: str) -> str:
        return self._aliases.get(name, name)

    def text(self, text: str) -> str:
        """Hidden words and names are also hidden wherever someone repeats them."""
        for message in self._messages:
            if message == text or len(message) >= SHORTEST_QUOTATION:
                text = text.replace(message, HIDDEN_MESSAGE)
        for mention, alias in self._mentions:
            text = mention.sub(alias, text)
        return text

    def stored(self, data: Any) -> Any:
        """An event, a move or the standings, as they are stored."""
        if not (self._messages or self._aliases):
            return data
        if isinstance(data, list):
            return [self.stored(item) for item in data]
        if isinstance(data, dict):
            return {key: self._field(key, value) for key, value in data.items()}
        return self.name(data) if isinstance(data, str) else data

    def _field(self, key: str, value: Any) -> Any:
        if key in PROSE_FIELDS:
            return self.text(value)
        return value if key == "kind" else self.stored(value)
