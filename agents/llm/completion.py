"""Reading what a server sent back under HTTP 200. The SDK checks none of it."""

import json
import re
from typing import Any, Final

from agents.llm import troubles
from agents.llm.faults import CutShort, Suspect
from agents.llm.meter import Reading
from agents.llm.parsing import ends_with_object, spoken_part
from agents.llm.request import BYTES_PER_TOKEN
from agents.llm.server_errors import Redact, read_failure

# Finish reasons, in each provider's words.
_STOPPED: Final = re.compile(r"stop|stop_sequence|end_turn|eos|eos_token|completed?")
_OUT_OF_ROOM: Final = re.compile(r"length|max_\w*tokens|token_limit|context_window")
_FILTERED: Final = re.compile(
    r"filter|safety|refusal|recitation|prohibited|blocklist|spii|sensitive|guardrail"
)
_BROKE_DOWN: Final = re.compile(r"error|abort|cancel|time_?out|insufficient_system_resource")

# Where providers count the prompt's tokens that were read from a cache, or written to one.
_CACHE_READS: Final = (
    "cached_tokens",
    "cache_read_input_tokens",
    "prompt_cache_hit_tokens",
    "num_cached_tokens",
)
_CACHE_WRITES: Final = (
    "cache_write_tokens",
    "cache_creation_input_tokens",
    "cache_creation_tokens",
)
_CREDIBLE_TOKENS: Final = 100_000_000


def read_completion(body: bytes, reading: Reading, redact: Redact) -> str:
    """The text of a reply that the model really wrote and finished. Anything else is raised."""
    try:
        completion = json.loads(body.decode(errors="replace"))
    except (ValueError, RecursionError):
        completion = body.decode(errors="replace")
    match completion:
        case {"choices": [{"message": dict()} | {"finish_reason": str()} as choice, *_]}:
            message = choice["message"] if isinstance(choice.get("message"), dict) else {}
        case {"choices": [] | None, "usage": dict(usage)} if not completion.get("error"):
            # The prompt was read, and is billed.
            _note_usage(usage, 0, reading)
            raise Suspect(troubles.EMPTY, said="no choices")
        case _:
            raise read_failure(200, completion, {}, reading.request, redact)

    _note_usage(completion.get("usage"), len(body), reading)
    if error := choice.get("error"):
        raise read_failure(200, error, {}, reading.request, redact)
    finish = str(choice.get("finish_reason")).lower()
    said = redact(f"finish_reason: {choice.get('finish_reason')}")
    if refusal := message.get("refusal") or _parts(message.get("content"), "refusal"):
        raise Suspect(troubles.FILTERED, explicit=True, said=redact(str(refusal)))
    if _FILTERED.search(finish):
        raise Suspect(troubles.FILTERED, explicit=True, said=said)
    if _BROKE_DOWN.search(finish):
        raise Suspect(troubles.FAILING, said=said)

    # Reasoning that comes in a field or a part of its own is never read.
    content = message.get("content")
    text = content if isinstance(content, str) else _parts(content, "text")
    # Prose that stops short is still worth having; half an object is not.
    if ends_with_object(text) if reading.request.schema else spoken_part(text):
        return text
    # Some servers report a normal stop when the room has run out.
    filled_its_room = reading.counted and reading.output_tokens == reading.request.room
    if _OUT_OF_ROOM.search(finish) or filled_its_room:
        raise CutShort
    if not spoken_part(text):
        raise Suspect(troubles.EMPTY, said=said)
    if not _STOPPED.fullmatch(finish):
        raise Suspect(troubles.BROKEN_OFF, said=said)
    return text


def raw_parts(body: str) -> tuple[str | None, str | None]:
    """For a trace: the reply's text as it came, and any reasoning that came apart from it."""
    try:
        message = json.loads(body)["choices"][0]["message"]
        content = message.get("content")
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return None, None
    apart = [message.get(field) for field in ("reasoning_content", "reasoning")]
    for part in content if isinstance(content, list) else ():
        if isinstance(part, dict):
            thinking = part.get("text") if part.get("thought") else part.get("thinking")
            apart.append(_parts(thinking, "text"))
    reasoning = "\n".join(dict.fromkeys(one for one in apart if one and isinstance(one, str)))
    return _parts(content, "text"), reasoning or None


def _parts(content: object, kind: str) -> str:
    """For content that comes as a list of parts: the parts of one kind, joined."""
    found = []
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, str) and kind == "text":
            found.append(part)
        # Gemini marks its reasoning as text that is a thought.
        elif isinstance(part, dict) and not part.get("thought"):
            is_wanted = part.get("type", kind) in (kind, f"output_{kind}")
            if is_wanted and isinstance(words := part.get(kind), str):
                found.append(words)
    return "".join(found)


def _note_usage(usage: object, reply_size: int, reading: Reading) -> None:
    reading.answered = True
    counts = _counts(usage)
    sent = counts.get("prompt_tokens", counts.get("input_tokens"))
    made = counts.get("completion_tokens", counts.get("output_tokens"))
    total = counts.get("total_tokens", 0)
    cached = max(counts.get(name, 0) for name in _CACHE_READS)
    written = max(counts.get(name, 0) for name in _CACHE_WRITES)

    if sent and (made is not None or total >= sent):
        made = made or 0
        # Under Anthropic's names, the cache's tokens may be counted beside the prompt's.
        apart = sum(counts.get(f"cache_{use}_input_tokens", 0) for use in ("read", "creation"))
        if apart > sent or total == sent + made + apart or "prompt_tokens" not in counts:
            sent += apart
        # Hidden thinking is billed as output, though it may show only in the total.
        thinking = counts.get("reasoning_tokens", 0)
        made = max(made + thinking if thinking > made else made, total - sent)
        reading.input_tokens, reading.output_tokens, reading.counted = sent, made, True
    else:
        reading.input_tokens = reading.request.size // BYTES_PER_TOKEN
        reading.output_tokens = min(reply_size // BYTES_PER_TOKEN, reading.request.room)
    reading.cached_tokens = min(cached, reading.input_tokens)
    reading.written_tokens = min(written, reading.input_tokens - reading.cached_tokens)


def _counts(usage: object) -> dict[str, int]:
    """Every credible number in the usage and its details, by name."""
    if not isinstance(usage, dict):
        return {}
    groups: list[Any] = [value for name, value in usage.items() if name.endswith("_details")]
    return {
        name: count
        for group in (*groups, usage)
        if isinstance(group, dict)
        for name, count in group.items()
        if type(count) is int and 0 <= count < _CREDIBLE_TOKENS
    }
