"""Time zones as people type them."""

from functools import cache
from typing import Final
from zoneinfo import ZoneInfo, available_timezones

UNKNOWN_ZONE: Final = "Name a time zone such as Europe/Paris or UTC."


def find_zone(typed: str) -> ZoneInfo | None:
    """Forgives case, and spaces for underscores."""
    name = _names().get("_".join(typed.lower().split())) if typed else None
    return ZoneInfo(name) if name else None


@cache
def _names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
