"""One call to a Chat Completions server, with a total deadline and no retries of its own."""

import asyncio
import json
import logging
import re
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise
from operator import call
from typing import Any, Final, NamedTuple

from pydantic_core import to_json

from agents.llm import connections, troubles
from agents.llm.completion import read_completion
from agents.llm.context import Context, context_of
from agents.llm.faults import CutShort, Outage, Suspect, Unreadable, faults_of
from agents.llm.gate import gate_of
from agents.llm.meter import Meter, Reading
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN, PromptMessage, Request
from agents.llm.server_errors import read_failure
from arena.chain import digest_of
from arena.schema import Schema
from arena.text import one_line, shortened

LARGEST_REPLY: Final = 1_000_000
# A key such as "ollama" or "1" is a placeholder, and may be an ordinary word in a reply.
_PLACEHOLDER: Final = re.compile(r"[A-Za-z]{1,11}|.{0,5}")

logger = logging.getLogger(__name__)


class Exchange(NamedTuple):
    """One call as it went over the wire, for a trace. Either side of it may hold the key."""

    sent: Mapping[str, Any]
    # Empty if the server sent nothing.
    received: bytes
    reading: Reading
    seconds: float


@dataclass(frozen=True, slots=True)
class Model:
    provider: Provider
    meter: Meter
    # Whether the meter limits and paces the calls. Otherwise this process's gate does.
    meter_has_slots: bool = False
    # Runs a probe of a server that may be down. The site shares one probe among its callers.
    share_probe: Callable[[Callable[[], None]], None] = call
    # Told of every call that was sent, however it ends.
    on_exchange: Callable[[Exchange], None] = lambda exchange: None

    @property
    def name(self) -> str:
        return self.provider.model

    @property
    def context(self) -> Context:
        return context_of(str(self.provider.base_url), self.name)

    def ask(self, request: Request, timeout: float | None = None) -> str:
        """The reply's text, or one of the exceptions in `faults`."""
        with faults_of(self.provider):
            reading, reply = self._call(request, timeout or self.provider.timeout)
            if self.provider.may_cut_silently and not request.is_probe:
                self.context.check(reading, self._count)
        if isinstance(reply, Exception):
            raise reply
        return self.without_key(reply)

    def _count(self, probe: Request) -> Reading:
        # Allow more time: the probe may be twice as long as the prompt, and none of it is cached.
        return self._call(probe, 3 * self.provider.timeout, only_counts=True)[0]

    def _call(
        self, request: Request, timeout: float, *, only_counts: bool = False
    ) -> tuple[Reading, str | CutShort]:
        # The deadline starts inside: waiting for a slot is not the provider being slow.
        with (
            self.meter.measure(request)
            if self.meter_has_slots
            else gate_of(self.provider).measure(self.provider, self.meter, request)
        ) as reading:
            try:
                body = self._exchange(request, reading, timeout)
                return reading, read_completion(body, reading, self.without_key)
            except CutShort as failure:
                if not reading.answered:
                    # The server sent an error with no counts, but the model used all its room.
                    reading.input_tokens = request.size // BYTES_PER_TOKEN
                    reading.output_tokens, reading.answered = request.room, True
                reading.wasted = True
                # Returned, not raised, so that `ask` first checks for a full context.
                return reading, failure
            except Suspect as failure:
                # A model may well have nothing to say to a page of filler.
                if only_counts and reading.counted and failure.otherwise != troubles.FAILING:
                    return reading, ""
                reading.wasted = reading.answered
                raise
            except Outage as outage:
                if outage.trouble == troubles.BUSY:
                    reading.retry_after = outage.retry_after
                raise

    def _exchange(self, request: Request, reading: Reading, timeout: float) -> bytes:
        sent, body, began = self._parameters(request), bytearray(), time.monotonic()
        try:
            connections.run(self._post(to_json(sent), body, reading, timeout))
            return bytes(body)
        finally:
            self.on_exchange(Exchange(sent, bytes(body), reading, time.monotonic() - began))

    async def _post(self, sent: bytes, body: bytearray, reading: Reading, timeout: float) -> None:
        """Fills `body`, so that whatever came before a failure is kept."""
        import httpx2
        import openai

        refusal, reading.lost = None, True
        try:
            async with (
                asyncio.timeout(timeout),
                connections.posting(self.provider, sent) as response,
            ):
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > LARGEST_REPLY:
                        raise Unreadable("the reply was over the limit of 1 MB.")
        except TimeoutError:
            reading.timed_out = True
            raise Suspect(troubles.SLOW) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            unsent = httpx2.ConnectError | httpx2.ConnectTimeout
            reading.lost = not isinstance(error.__cause__, unsent)
            raise (Suspect if reading.lost else Outage)(troubles.UNREACHABLE) from None
        except openai.APIStatusError as error:
            refusal = error
        reading.lost = False
        # Raised outside `except`, so no traceback shows the SDK's error, which may hold the key.
        if refusal:
            said = json.dumps(refusal.body, default=str)
            body += said.encode()
            shown = shortened(one_line(self.without_key(said)), 300)
            logger.info("%s answered %s: %s", self.name, refusal.status_code, shown)
            headers = refusal.response.headers
            raise read_failure(
                refusal.status_code, refusal.body, headers, reading.request, self.without_key
            )

    def _parameters(self, request: Request) -> Mapping[str, Any]:
        first, *rest = request.messages
        parameters: dict[str, Any] = {
            "model": self.name,
            self.provider.reply_tokens_field: request.room,
        }
        if self.provider.reasoning != "default":
            parameters["reasoning_effort"] = self.provider.reasoning
        if request.schema and self.provider.reply_format == "json_schema":
            schema = _without(request.schema, self.provider.omit_keywords)
            strict = {"name": "reply", "strict": True, "schema": schema}
            parameters["response_format"] = {"type": "json_schema", "json_schema": strict}
        elif request.schema:
            if self.provider.reply_format == "json_object":
                parameters["response_format"] = {"type": "json_object"}
            # The server enforces no shape, so the model is shown it.
            shape = json.dumps(request.schema, ensure_ascii=False, separators=(",", ":"))
            first = first.after(f"Reply in JSON of this schema: {shape}\n\n")
        if marks := self.provider.cache_marks:
            # By default the provider charges to cache each whole prompt, which is never reused.
            parameters["prompt_cache_options"] = {"mode": "explicit"}
            parameters["prompt_cache_key"] = digest_of(first.content)
        parameters["messages"] = [
            {
                "role": message.role,
                "content": _marked(message) if marks and message.marks else message.content,
            }
            for message in (first, *rest)
        ]
        return parameters | self.provider.extra_body

    def without_key(self, text: str) -> str:
        """Redact the API key: a server may echo it, and replies are stored and shown."""
        key = self.provider.api_key.get_secret_value()
        return text if _PLACEHOLDER.fullmatch(key) else text.replace(key, "[key]")


def _without(schema: Schema, keywords: Collection[str]) -> Schema:
    """The schema with these keywords moved into descriptions, where the model still sees them."""
    if not keywords:
        return schema
    kept = {key: value for key, value in schema.items() if key not in keywords}
    if limits := [f"{key} {schema[key]}" for key in keywords if key in schema]:
        kept["description"] = ", ".join(limits)
    if "items" in kept:
        kept["items"] = _without(kept["items"], keywords)
    if "anyOf" in kept:
        kept["anyOf"] = [_without(one, keywords) for one in kept["anyOf"]]
    if "properties" in kept:
        kept["properties"] = {
            name: _without(one, keywords) for name, one in kept["properties"].items()
        }
    return kept


def _marked(message: PromptMessage) -> list[dict[str, Any]]:
    """The message in parts, with a cache's breakpoint at each mark."""
    ends, mark = message.marks, {"prompt_cache_breakpoint": {"mode": "explicit"}}
    return [
        {"type": "text", "text": message.content[start:end], **(mark if end in ends else {})}
        for start, end in pairwise((0, *ends, len(message.content)))
        if start < end
    ]
