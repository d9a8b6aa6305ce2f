"""Hits and shields. Their sizes go by lot, so that no one sum is sure to beat them."""

from collections.abc import Iterable
from typing import Final

from arena.games.trust.bots.outlook import Outlook
from arena.games.trust.orders import Request
from arena.games.trust.rules import MINIMUM, Service

STAKE: Final = MINIMUM[Service.KILL]
LARGEST_HIT: Final = 3000
LARGEST_SHIELD: Final = 2500
# How often a late hit passes over the leader. If it never did, second place would be safe.
PASSES_OVER: Final = 0.3


def hit(outlook: Outlook, marks: Iterable[str]) -> Request | None:
    """On the first of them that it may kill."""
    allowed = outlook.targets(Service.KILL, STAKE)
    mark = next((name for name in marks if name in allowed), None)
    if not mark:
        return None
    amount = outlook.dice("hit").randrange(STAKE, LARGEST_HIT + 1, 100)
    # A dollar more than the mark's bank beats any shield of their own.
    enough = max(outlook.banks[mark] + 1, STAKE)
    return Request(Service.KILL, mark, min(amount, outlook.bank, enough))


def late_hit(outlook: Outlook) -> Request | None:
    """On one of those ahead, once there is no time left to catch them."""
    if not outlook.is_late:
        return None
    marks = outlook.ahead
    if outlook.dice("mark").random() < PASSES_OVER:
        marks = marks[1:] + marks[:1]
    return hit(outlook, marks)


def shield(outlook: Outlook) -> Request | None:
    """Never more than one rival can pay."""
    if not outlook.largest_hit or outlook.me not in outlook.targets(Service.PROTECT, STAKE):
        return None
    amount = outlook.dice("shield").randrange(STAKE, LARGEST_SHIELD + 1, 100)
    return Request(Service.PROTECT, outlook.me, min(amount, outlook.bank, outlook.largest_hit))
