"""Finding the answer in a model's reply. Nothing is ever guessed from its prose."""

import json
import re
from typing import Any, Final

from agents.llm.faults import Unreadable

# Each false start costs a pass over the text, so their number is bounded.
MOST_FALSE_STARTS: Final = 100

_TAG: Final = "think|thinking|reasoning"
_LANDMARK: Final = re.compile(rf'(?P<object>\{{\s*["}}])|<(?P<closing>/)?(?:{_TAG})>', re.I)
_CLOSING_TAG: Final = re.compile(rf"</(?:{_TAG})>", re.I)
_OPENING_TAG: Final = re.compile(rf"<(?:{_TAG})>", re.I)
# Not strict: small models write raw newlines inside strings.
_DECODER: Final = json.JSONDecoder(strict=False)


def last_object(text: str) -> dict[str, Any]:
    """The last complete JSON object that isn't part of the model's reasoning."""
    found: dict[str, Any] | None = None
    thinking = False
    position = false_starts = 0
    while landmark := _LANDMARK.search(text, position):
        position = landmark.end()
        if landmark["object"]:
            try:
                candidate, position = _DECODER.raw_decode(text, landmark.start())
            except json.JSONDecodeError as error:
                position, false_starts = max(error.pos, landmark.start() + 1), false_starts + 1
                if false_starts > MOST_FALSE_STARTS:
                    raise Unreadable("it holds too many broken objects.") from None
            except (ValueError, RecursionError):
                raise Unreadable("it is nested too deeply, or a number is too long.") from None
            else:
                # A stray {} in closing remarks doesn't replace an answer.
                if not thinking and (candidate or found is None):
                    found = candidate
        elif landmark["closing"] and not thinking:
            # Some chat templates open the tag themselves: all so far was reasoning.
            found = None
        else:
            thinking = not landmark["closing"]
    if found is None:
        raise Unreadable("it holds no complete JSON object.")
    return found


def spoken_part(text: str) -> str:
    """Prose without the reasoning around it."""
    return _OPENING_TAG.split(_CLOSING_TAG.split(text)[-1])[0].strip()
