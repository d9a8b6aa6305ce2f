"""The limit on calls to each provider at once, for all workers together.

A call that is waiting for the model has a slot's number in its row, and the database lets no two
of one provider have the same. A dead worker's slots come free with its leases.
"""

import random
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Semaphore
from typing import Final

from django.db import IntegrityError, connection

from tournament import compiled
from tournament.models import ModelCall, Purpose
from tournament.queues import LONGEST_LINE
from tournament.selectors.vitals import calls_in_the_air

# One slot in this many is never given to a night or a rehearsal.
KEPT_FOR_CHAT: Final = 8
# How soon a slot is noticed that another process has freed.
POLL_SECONDS: Final = 0.1
_TAKEN: Final = calls_in_the_air().values_list("slot", flat=True)


class LineFull(Exception):
    """The job should give its thread back, and come again later."""


class _Line:
    """The threads that are waiting. Only the first asks the database."""

    def __init__(self) -> None:
        self.places = Semaphore(LONGEST_LINE)
        self.front = Lock()
        self.nudge = Event()


# By provider, and by whether it is the line for chat.
_lines: dict[tuple[str, bool], _Line] = {}


def take(
    provider: str,
    limit: int,
    purpose: Purpose,
    make_call: Callable[[int], ModelCall],
    *,
    must_wait: bool,
) -> ModelCall:
    """Wait, without a connection, until `make_call` can be given one of the provider's slots.

    Raises LineFull unless it `must_wait`: one provider's backlog must not take every thread.
    """
    is_chat = purpose == Purpose.CHAT
    slots = range(0 if is_chat else limit // KEPT_FOR_CHAT, limit)
    line = _lines.get((provider, is_chat)) or _lines.setdefault((provider, is_chat), _Line())
    if not line.front.locked() and (call := _try(provider, slots, make_call)):
        return call
    has_place = line.places.acquire(blocking=False)
    if not (has_place or must_wait):
        raise LineFull
    try:
        connection.close()
        with line.front:
            while True:
                line.nudge.clear()
                if call := _try(provider, slots, make_call):
                    return call
                connection.close()
                line.nudge.wait(POLL_SECONDS)
    finally:
        if has_place:
            line.places.release()


def note_freed(provider: str) -> None:
    for is_chat in (True, False):
        if line := _lines.get((provider, is_chat)):
            line.nudge.set()


def _try(provider: str, slots: range, make_call: Callable[[int], ModelCall]) -> ModelCall | None:
    # At random, so that two workers seldom reach for the same one.
    while free := list(set(slots).difference(compiled.select(_TAKEN, provider=provider))):
        with suppress(IntegrityError):
            return make_call(random.choice(free))
    return None
