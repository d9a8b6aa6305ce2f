"""One hit on Cy, played every way that the front page lets a visitor choose."""

from typing import Final

from arena.events import told_plainly
from arena.games.trust.events import Failed, Killed
from arena.games.trust.orders import Orders, Request
from arena.games.trust.rules import MINIMUM, OPENING_BANK, Service
from arena.games.trust.state import Account
from arena.games.trust.syndicate import process

_HIT: Final = Orders((Request(Service.KILL, "Cy", MINIMUM[Service.KILL]),))
_SHIELD: Final = Orders((Request(Service.PROTECT, "Cy", OPENING_BANK),))


def sample_hit(*, bo_joins: bool, cy_hides: bool) -> str:
    orders = {
        "Ada": _HIT,
        "Bo": _HIT if bo_joins else Orders(),
        "Cy": _SHIELD if cy_hides else Orders(),
    }
    events = process(1, [Account(name, OPENING_BANK, own) for name, own in orders.items()]).events
    return next(told_plainly(event) for event in events if isinstance(event, Killed | Failed))
