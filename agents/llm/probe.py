"""Calls that test the server itself. They hold no text that a player or a coach wrote."""

import json
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Thread
from typing import Any, Final, TypeVar

from agents.llm import connections, troubles
from agents.llm.client import Model
from agents.llm.faults import CutShort, Outage, Suspect, Unreadable, back_off, faults_of
from agents.llm.night_prompt import reply_schema
from agents.llm.parsing import last_object
from agents.llm.request import PromptMessage, Request
from agents.llm.samples import every_kind_of_schema
from arena import schema
from arena.game import AnyGame

T = TypeVar("T")
OnOutage = Callable[[Outage], None]

FILLER: Final = " This sentence only takes up room."
OPENING: Final = PromptMessage("system", "This is a test of the connection.")

# Any answer shows life, so it needs almost no room.
PROBE: Final = Request(
    messages=(
        OPENING,
        PromptMessage("user", 'Reply with this JSON: {"status": ["ready"], "remark": null}'),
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


def filler_for(size: int) -> str:
    """Neutral words of just over so many bytes."""
    return FILLER * (size // len(FILLER) + 1)


def check_alive(model: Model, size: int = 0) -> None:
    """Raise Outage unless the server answers, however poorly, a request of about this size."""
    system, question = PROBE.messages
    padded = system.content + FILLER * (max(size - PROBE.size, 0) // len(FILLER))
    request = replace(PROBE, messages=(PromptMessage("system", padded), question))
    try:
        _hear_anything(model, request)
    except Suspect as failure:
        raise failure.as_outage() from None


def check_readable(model: Model) -> None:
    """Raise Outage unless a model is there, and can copy a line of JSON."""
    with faults_of(model.provider):
        _prove_one(model, replace(PROBE, room=model.provider.reply_tokens), None)


def prove(
    model: Model,
    game: AnyGame,
    *,
    seconds: float | None = None,
    patience: float = 0,
    on_outage: OnOutage = lambda outage: None,
) -> None:
    """Raise Outage unless the server takes the game's schemas, and the replies can be read.

    It takes no longer than `seconds`. A server that has answered only some of the calls by then
    passes, since a slow one is not a wrong one.
    """
    waiting = deque(proving_requests(game, model.provider.reply_tokens))
    proved: list[Request] = []
    failures: list[Exception] = []
    connections.warm_up()
    deadline = None if seconds is None else time.monotonic() + seconds

    def work() -> None:
        # Another thread may have taken the last request.
        with suppress(IndexError):
            while not failures:
                request = waiting.popleft()
                try:
                    with faults_of(model.provider):
                        patiently(
                            partial(_prove_one, model, request, deadline), patience, on_outage
                        )
                    proved.append(request)
                except Exception as failure:
                    failures.append(failure)

    # An executor's threads would hold up Ctrl-C until every call had ended.
    at_once = min(model.provider.concurrency, len(waiting))
    threads = [Thread(target=work, daemon=True) for _ in range(at_once)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    if proved and deadline and time.monotonic() >= deadline:
        failures = [failure for failure in failures if not _is_slow(failure)]
    if failures:
        # Report a lasting fault in preference to one that may pass.
        raise min(failures, key=lambda error: isinstance(error, Outage) and error.trouble.passes)


def patiently(attempt: Callable[[], T], patience: float, on_outage: OnOutage) -> T:
    """Try again through a trouble that may pass, for so many seconds after it first shows.

    Even with no patience an error gets a second try, unless it is a timeout.
    """
    failures, give_up_at = 0, None
    while True:
        try:
            return attempt()
        except Outage as outage:
            failures, give_up_at = failures + 1, give_up_at or time.monotonic() + patience
            left = max(give_up_at - time.monotonic(), 0)
            if not outage.trouble.passes or (not left and (failures > 1 or _is_slow(outage))):
                raise
            on_outage(outage)
            time.sleep(min(back_off(failures, outage.retry_after), left))


def proving_requests(game: AnyGame, room: int) -> list[Request]:
    """What `prove` sends. It may send each a second time, with twice the room."""
    requests = []
    for briefing in every_kind_of_schema(game):
        shape = reply_schema(briefing)
        task = PromptMessage("user", f"Reply with this JSON: {json.dumps(_smallest_value(shape))}")
        requests.append(Request((OPENING, task), room, shape, is_probe=True))
    return requests


def _hear_anything(model: Model, request: Request) -> None:
    with suppress(CutShort, Unreadable):
        try:
            model.ask(request)
        except Suspect as failure:
            if not failure.explicit and failure.otherwise != troubles.EMPTY:
                raise
            # A reasoning model may refuse so little room, or think it all away and say nothing.
            model.ask(replace(request, room=model.provider.reply_tokens))


def _prove_one(model: Model, request: Request, deadline: float | None) -> None:
    """Raise Outage unless the reply can be read. Like a move, it gets two tries."""
    try:
        _read_reply(model, request, deadline)
    except (CutShort, Unreadable) as first:
        try:
            again = request.roomier() if isinstance(first, CutShort) else request
            _read_reply(model, again, deadline)
        except CutShort:
            raise Outage(troubles.NO_ROOM) from None
        except Unreadable as second:
            raise Outage(troubles.WRONG_FORMAT, said=str(second)) from None


def _read_reply(model: Model, request: Request, deadline: float | None) -> None:
    assert request.schema
    timeout = model.provider.timeout
    if deadline and (timeout := min(timeout, deadline - time.monotonic())) <= 0:
        raise Outage(troubles.SLOW)
    try:
        reply = model.ask(request, timeout)
    except Suspect as failure:
        raise failure.as_outage() from None
    with suppress(Unreadable):
        if last_object(reply).keys() & request.schema["properties"].keys():
            return
    # The reply itself tells the operator more than the reason would.
    raise Unreadable(reply)


def _is_slow(failure: Exception) -> bool:
    return isinstance(failure, Outage) and failure.trouble == troubles.SLOW


def _smallest_value(part: schema.Schema) -> Any:
    """A reply that fits the schema, and that a slow model can copy in few tokens."""
    match part:
        case {"anyOf": [first, *_]}:
            return _smallest_value(first)
        case {"enum": [first, *_]} | {"minimum": first}:
            return first
        case {"properties": fields}:
            return {key: _smallest_value(inner) for key, inner in fields.items()}
        case {"items": item}:
            return [_smallest_value(item)] * part.get("minItems", 0)
        case {"type": "string"}:
            return "Ready."
    return None
