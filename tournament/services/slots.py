"""The limit on calls to the provider at once, for all workers together.

A call that is waiting for the model has a slot's number in its row, and the database lets no two
have the same. A dead worker's slots come free with its leases.
"""

import random
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock
from typing import Final

from django.db import IntegrityError, connection

from tournament import compiled
from tournament.models import ModelCall, Purpose
from tournament.selectors.vitals import calls_in_the_air

# One slot in this many is never given to a night or a rehearsal.
KEPT_FOR_CHAT: Final = 8
# How soon a slot is noticed that another process has freed.
POLL_SECONDS: Final = 0.1
_TAKEN: Final = calls_in_the_air().values_list("slot", flat=True)


class _Line:
    """The threads that are waiting. Only the first asks the database."""

    def __init__(self) -> None:
        self.front = Lock()
        self.nudge = Event()


_chat, _play = _Line(), _Line()


def take(purpose: Purpose, limit: int, make_call: Callable[[int], ModelCall]) -> ModelCall:
    """Wait, without a connection, until `make_call` can be given a free slot."""
    is_chat = purpose == Purpose.CHAT
    line, slots = (
        (_chat, range(limit)) if is_chat else (_play, range(limit // KEPT_FOR_CHAT, limit))
    )
    if not line.front.locked() and (call := _try(slots, make_call)):
        return call
    connection.close()
    with line.front:
        while True:
            line.nudge.clear()
            if call := _try(slots, make_call):
                return call
            connection.close()
            line.nudge.wait(POLL_SECONDS)


def note_freed() -> None:
    for line in (_chat, _play):
        line.nudge.set()


def _try(slots: range, make_call: Callable[[int], ModelCall]) -> ModelCall | None:
    # At random, so that two workers seldom reach for the same one.
    while free := list(set(slots).difference(compiled.select(_TAKEN))):
        with suppress(IntegrityError):
            return make_call(random.choice(free))
    return None
