"""Legal replies that are as wordy as a real model's."""

import json
from pathlib import Path
from random import Random
from typing import Any, Final
from zlib import crc32

from nightpact.conformance.playouts import sample
from tests.model_server import willing

REAL_MOVES: Final = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "real_talk.jsonl").read_text("utf-8").splitlines()
]
# In characters, as in benchmarks/prompts.py.
THOUGHT: Final = 200
NOTES: Final = 300
# Nobody is refused.
NOT_BY_LOT: Final = ("thought", "notes", "say", "refuse")


def wordy(call: Any) -> str:
    """A move is drawn by lot, and says what a real one did."""
    if not call.is_move:
        other = willing(call)
        return other if isinstance(other, str) else json.dumps(other)
    draws = Random(crc32(call.text.encode()))
    reply = dict.fromkeys(call.parts) | {
        name: sample(part, draws) for name, part in call.parts.items() if name not in NOT_BY_LOT
    }
    reply |= {"thought": _prose(draws, THOUGHT), "notes": _prose(draws, NOTES)}
    if "say" in reply:
        window = "talk" if "sign" in reply else "huddle"
        real = draws.choice([move for move in REAL_MOVES if move["window"] == window])
        shape = call.parts["say"]["items"]["properties"]
        reply["say"] = [_message(said, shape, draws) for said in real["say"]]
    return json.dumps(reply)


def _message(said: dict[str, Any], shape: dict[str, Any], draws: Random) -> object:
    [rivals] = (kind["items"]["enum"] for kind in shape["to"]["anyOf"] if kind["type"] == "array")
    message = dict.fromkeys(shape) | {
        "to": draws.sample(rivals, min(said["listeners"], len(rivals))) or "all",
        "text": said["text"][: shape["text"]["maxLength"]],
    }
    if said["claims"] and "claim" in shape:
        message["claim"] = _promise(shape["claim"], rivals, draws)
    return message


def _promise(shape: dict[str, Any], rivals: list[str], draws: Random) -> object:
    """None in a window that takes no promises."""
    for kind in shape.get("anyOf", ()):
        if kind["type"] == "object" and kind["properties"]["kind"]["enum"] == ["promise"]:
            return sample(kind, draws) | {"with": draws.sample(rivals, 2)}
    return None


def _prose(draws: Random, size: int) -> str:
    text = ""
    while len(text) < size:
        text += "".join(f"{said['text']} " for said in draws.choice(REAL_MOVES)["say"])
    return text[:size].strip()
