"""Lengths of time as people type and read them."""

import re
from datetime import timedelta
from typing import Final

from arena.text import counted

_UNITS: Final = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_SECONDS: Final = {unit[0]: seconds for unit, seconds in _UNITS.items()}
_PART: Final = re.compile(
    r"(\d{1,6}(?:[.,]\d{1,2})?)\s*(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
)


def parse_duration(typed: str) -> timedelta:
    """'12h', '1 hour 30 min' or '1,5 h'. Raises ValueError with the cause."""
    text = typed.lower()
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text).replace("and", "").strip(" ,."):
        raise ValueError("Give a number and its unit, such as 12 hours, 90 min or 30 s.")
    seconds = sum(float(count.replace(",", ".")) * _SECONDS[unit[0]] for count, unit in parts)
    return timedelta(seconds=round(seconds))


def spelled(length: timedelta) -> str:
    """'12 hours', or '1 hour 30 minutes'."""
    left, parts = round(length.total_seconds()), []
    for unit, seconds in _UNITS.items():
        count, left = divmod(left, seconds)
        if count:
            parts.append(counted(count, unit))
    return " ".join(parts) or "0 seconds"
