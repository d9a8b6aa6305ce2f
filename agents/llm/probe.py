"""Calls that test the server itself. They hold nobody's words."""

from contextlib import suppress
from dataclasses import replace
from typing import Final

from agents.llm import troubles
from agents.llm.client import Model
from agents.llm.faults import CutShort, Outage, Suspect, Unreadable
from agents.llm.parsing import last_object
from agents.llm.request import Request, Turn
from arena import schema

FILLER: Final = " This sentence only takes up room."

# Uses each kind of schema that a move does. Any answer shows life, so it needs almost no room.
PROBE: Final = Request(
    turns=(
        Turn("system", "This is a test of the connection."),
        Turn("user", 'Reply with this JSON: {"status": ["ready"], "remark": null}'),
    ),
    room=16,
    schema=schema.fields(
        {
            "status": schema.array(schema.one_of(["ready"]), least=1, most=1),
            "remark": schema.optional(schema.text(20)),
        }
    ),
    is_probe=True,
)


def check_alive(model: Model, size: int = 0) -> None:
    """Raise Outage unless the server answers, however poorly, a request of about this size."""
    system, question = PROBE.turns
    padded = system.content + FILLER * (max(size - PROBE.size, 0) // len(FILLER))
    with suppress(CutShort, Unreadable):
        _ask(model, replace(PROBE, turns=(Turn("system", padded), question)))


def prove(model: Model) -> None:
    """Raise Outage unless one real call shows that the model, key and reply format all work."""
    try:
        last_object(_ask(model, replace(PROBE, room=model.provider.reply_tokens)))
    except CutShort:
        raise Outage(troubles.NO_ROOM) from None
    except Unreadable:
        raise Outage(troubles.WRONG_FORMAT) from None


def _ask(model: Model, request: Request) -> str:
    try:
        return model.ask(request)
    except Suspect as failure:
        raise failure.as_outage() from None
