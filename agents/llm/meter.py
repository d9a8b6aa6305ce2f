"""Counting calls. The site's meter keeps them in its database."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Protocol

from agents.llm.request import Request


@dataclass(slots=True)
class Reading:
    """One call's use, filled in by the client as it learns it."""

    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    answered: bool = False


class Meter(Protocol):
    def measure(self, request: Request) -> AbstractContextManager[Reading]:
        """Entered just before the call is sent, and left when it ends, however it ends."""


class Tally:
    """A meter for matches that have no database."""

    def __init__(self) -> None:
        self.readings: list[Reading] = []

    @contextmanager
    def measure(self, request: Request) -> Iterator[Reading]:
        reading = Reading()
        self.readings.append(reading)
        yield reading
