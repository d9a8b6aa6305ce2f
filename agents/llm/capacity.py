"""Whether a server reads the whole of the largest prompt that the settings allow.

A server that cuts a prompt in silence shows it in its count of tokens. If it gives no real count,
the model is asked for a password from the prompt's start.
"""

import secrets
from typing import Final, NamedTuple

from agents.llm import troubles
from agents.llm.client import Model
from agents.llm.context import ONE_TOKEN
from agents.llm.faults import CutShort, Outage, Overflow, Suspect, Unreadable
from agents.llm.meter import Reading, Tally
from agents.llm.probe import OPENING
from agents.llm.request import PromptMessage, Request, size
from arena import schema

REFUSED: Final = troubles.Trouble(
    "The model server refuses a prompt of full size.",
    "Set NIGHTPACT_CONTEXT to the tokens that it holds, or lower NIGHTPACT_PROMPT_TOKENS.",
)
_IF_CUT: Final = (
    "Give it a larger context, or set NIGHTPACT_CONTEXT to the tokens that it holds, or lower"
    " NIGHTPACT_PROMPT_TOKENS."
)
FORGOTTEN: Final = troubles.Trouble(
    "The model lost the start of a prompt of full size, so the server seems to cut it silently.",
    _IF_CUT,
)


class _Answer(NamedTuple):
    reading: Reading
    has_the_password: bool


def check_capacity(model: Model, tally: Tally) -> bool:
    """Raise Outage if the prompt is refused or cut. False if there is no way to tell.

    `tally` is the model's meter.
    """
    words = (model.provider.night_bytes - _question(model, "", 0).size) // size(ONE_TOKEN) - 2
    full = _ask(model, tally, words)
    counted = full.reading.input_tokens
    if full.reading.counted and counted >= words:
        return True

    # A short prompt shows whether the counts mean anything, and whether the model can do the task.
    short = _ask(model, tally, 0)
    if full.reading.counted and short.reading.counted and short.reading.input_tokens < counted:
        reason = (
            f"The model server silently cut a prompt of {model.provider.prompt_tokens:,} tokens"
            f" to {counted:,}."
        )
        raise Outage(troubles.Trouble(reason, _IF_CUT))
    if short.has_the_password and not full.has_the_password:
        raise Outage(FORGOTTEN)
    return full.has_the_password


def _ask(model: Model, tally: Tally, words: int) -> _Answer:
    # A new password each time, so that the reply can't come from a cache.
    password = str(100_000 + secrets.randbelow(900_000))
    try:
        reply = model.ask(_question(model, password, words))
    except (CutShort, Unreadable):
        reply = ""
    except Suspect as failure:
        outage = failure.as_outage()
        # The server has taken short requests, so what it objects to is the size.
        is_too_large = isinstance(failure, Overflow) and not outage.trouble.passes
        if words and (is_too_large or outage.trouble == troubles.BAD_REQUEST):
            outage = Outage(REFUSED, said=failure.said)
        raise outage from None
    return _Answer(tally.readings[-1], password in reply)


def _question(model: Model, password: str, words: int) -> Request:
    text = (
        f"The password is {password}. Skip this filler:{ONE_TOKEN * words}\n\n"
        'Reply with the password that this message began with, as JSON: {"password": "…"}'
    )
    shape = schema.fields({"password": schema.text(20)})
    return Request(
        (OPENING, PromptMessage("user", text)), model.provider.reply_tokens, shape, is_probe=True
    )
