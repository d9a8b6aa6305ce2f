"""The fixed size of a coach's standing orders, and of the agent's plan."""

from collections.abc import Iterable, Sequence
from typing import Final

from agents.llm.request import size
from arena.errors import BadSetup
from arena.text import quoted

MOST_ORDERS: Final = 12
# The room for all of a seat's orders, measured as they are quoted in a prompt.
ORDERS_BYTES: Final = 4_000
# An order that would be cut to fewer bytes is dropped, since the stub would mislead.
SHORTEST_PART: Final = 80
# In characters.
LONGEST_PLAN: Final = 600
MOST_PLAN_LINES: Final = 12


def used(texts: Iterable[str]) -> int:
    return sum(size(quoted(text)) for text in texts)


def fits(standing: Sequence[str], text: str) -> bool:
    return len(standing) < MOST_ORDERS and used([*standing, text]) <= ORDERS_BYTES


def check_room(texts: Sequence[str]) -> None:
    """For a whole list that is given at once. Raises BadSetup."""
    if len(texts) > MOST_ORDERS or used(texts) > ORDERS_BYTES:
        raise BadSetup(f"An agent has at most {MOST_ORDERS} orders, in {ORDERS_BYTES:,} bytes.")


def part_that_fits(standing: Sequence[str], text: str) -> str:
    """As much of a new order as fits: all, its start, or none. No standing order is dropped."""
    if len(standing) >= MOST_ORDERS:
        return ""
    return _beginning(text, ORDERS_BYTES - used(standing))


def _beginning(text: str, room: int) -> str:
    if used([text]) <= room:
        return text
    part = text[:room]
    while part and (excess := used([part]) - room) > 0:
        part = part[: -max(excess // 4, 1)]
    if size(part) < SHORTEST_PART:
        return ""
    # End with a sentence if one ends in the second half, or else with a word.
    ends = (max(part.rfind(stop) for stop in (". ", "! ", "? ", "。", "\n")) + 1, part.rfind(" "))
    return next((part[:end] for end in ends if end > len(part) // 2), part).rstrip()
