"""Other people's words, made safe to store, print and quote."""

import json
import re
from collections import Counter
from collections.abc import Iterable

# Spelled out, not asked of unicodedata, so that a replay agrees across Python versions.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_THOUSANDS = re.compile(r"(?<=[0-9])[, ](?=[0-9]{3}(?![0-9]))")
_POINT_OR_THOUSANDS = re.compile(r"\s*[-+]?[1-9][0-9]{0,2}\.[0-9]{3}\s*")
# `json.dumps` would make a new one for each text.
_JSON = json.JSONEncoder(ensure_ascii=False)


def harmless(text: str) -> str:
    """The text without what a database refuses or a terminal obeys. Lines are kept."""
    if not text.isprintable():
        text = _CONTROLS.sub(" ", text.replace("\r\n", "\n"))
        text = _SURROGATES.sub("\ufffd", _DIRECTION_MARKS.sub("", text))
    return text.strip()


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else harmless(text)).split())


def quoted(text: str) -> str:
    """A JSON string: whatever the text holds, it can't close its quotes or start a line."""
    return _JSON.encode(text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def excerpt(typed: str, limit: int = 40) -> str:
    """What someone typed, fit to repeat in a refusal."""
    return quoted(shortened(one_line(typed), limit))


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """'Ada', 'Ada and Bo', 'Ada, Bo and Cy'."""
    *most, last = list(items) or ["nobody"]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def signed(number: int) -> str:
    """'+2', '-2' or '0'."""
    return f"{number:+,}" if number else "0"


def ungrouped(number: str) -> str:
    """'1,000' and '1 000' as '1000'."""
    return _THOUSANDS.sub("", number)


def unambiguous(number: str) -> str:
    """Raises ValueError for '1.000', which is one in London and a thousand in Berlin."""
    if _POINT_OR_THOUSANDS.fullmatch(number):
        raise ValueError(f"{number.strip()} could mean two numbers. Type it without the point")
    return number


def tallied(names: Iterable[str]) -> str:
    """'Ada twice and Bo', with the commonest first."""
    counts = sorted(Counter(names).items(), key=lambda one: (-one[1], one[0]))
    return listed(name + {1: "", 2: " twice"}.get(n, f" {n} times") for name, n in counts)
