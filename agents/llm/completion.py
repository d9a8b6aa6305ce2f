"""Reading what a server sent back. The SDK checks none of it."""

import json
import re
from collections.abc import Mapping
from typing import Any, Final

from agents.llm import troubles
from agents.llm.faults import CutShort, Outage, Overflow, Suspect
from agents.llm.meter import Reading
from agents.llm.request import BYTES_PER_TOKEN, Request

_ABOUT_THE_FORMAT: Final = re.compile(r"json_schema|response_format|structured.output", re.I)
_ABOUT_THE_SIZE: Final = re.compile(
    r"context[ _](?:length|size|window)|prompt is too long|input token count|too large", re.I
)
_CREDIBLE_TOKENS: Final = 100_000_000
_SETTINGS_AT_FAULT: Final = {401: troubles.KEY, 402: troubles.QUOTA, 404: troubles.NO_SUCH_MODEL}


def read_completion(body: bytes, reading: Reading) -> str:
    try:
        completion = json.loads(body.decode(errors="replace"))
    except (ValueError, RecursionError):
        completion = None
    match completion:
        case {"choices": [{"message": {**message}} as choice, *_]}:
            finish = choice.get("finish_reason")
        case _:
            raise Suspect(troubles.FAILING)

    _note_usage(completion.get("usage"), len(body), reading)
    if finish == "error":
        raise Suspect(troubles.FAILING)
    if finish == "content_filter" or message.get("refusal"):
        raise Suspect(troubles.BAD_REQUEST, explicit=True)
    # Reasoning that comes in a field of its own is never read, so it can never be said aloud.
    content = message.get("content")
    text = content if isinstance(content, str) else ""
    # Prose that stops short is still worth having; half an object is not.
    if finish == "length" and (reading.request.schema or not text.strip()):
        raise CutShort
    return text


def read_failure(
    status: int, said: str, headers: Mapping[str, str], request: Request
) -> Outage | Suspect:
    if status in _SETTINGS_AT_FAULT:
        return Outage(_SETTINGS_AT_FAULT[status])
    # A 429 says so of one request that is over a whole minute's allowance: no wait would help.
    if status == 413 or (status < 500 and _is_about_the_size(said, request)):
        return Overflow()
    if status == 429:
        if "insufficient_quota" in said:
            return Outage(troubles.QUOTA)
        wait = headers.get("retry-after", "")
        return Outage(troubles.BUSY, retry_after=float(wait) if wait.isdecimal() else 0)
    # Servers echo the prompt in their errors, so its words only choose the advice. Whose fault
    # it is, the probe decides.
    about_the_format = _ABOUT_THE_FORMAT.search(said)
    if status in (408, 409) or status >= 500:
        trouble = troubles.NO_SCHEMAS if about_the_format else troubles.FAILING
        return Suspect(trouble)
    if about_the_format:
        return Suspect(troubles.NO_SCHEMAS, explicit=True)
    return Suspect(troubles.KEY if status == 403 else troubles.BAD_REQUEST, explicit=True)


def _is_about_the_size(said: str, request: Request) -> bool:
    """Words that the server may only be echoing from the prompt don't count."""
    return any(
        all(words not in turn.content for turn in request.turns)
        for words in _ABOUT_THE_SIZE.findall(said)
    )


def _note_usage(usage: Any, reply_size: int, reading: Reading) -> None:
    reading.answered = True
    match usage:
        case {"prompt_tokens": int(sent), "completion_tokens": int(made)} if (
            0 < sent < _CREDIBLE_TOKENS and 0 <= made < _CREDIBLE_TOKENS
        ):
            reading.input_tokens, reading.output_tokens, reading.counted = sent, made, True
        case _:
            reading.input_tokens = reading.request.size // BYTES_PER_TOKEN
            reading.output_tokens = min(reply_size // BYTES_PER_TOKEN, reading.request.room)
    match usage:
        case {"prompt_tokens_details": {"cached_tokens": int(cached)}}:
            reading.cached_tokens = max(0, min(cached, reading.input_tokens))
    match usage:
        case {"prompt_tokens_details": {"cache_write_tokens": int(written)}}:
            reading.written_tokens = max(0, min(written, reading.input_tokens))
