"""Noticing that a server has silently cut a prompt to fit its context.

Ollama answers such a prompt as if all were well. The only sign is the count of its tokens: the
size of the context in older versions, and half of that in newer ones. So a count that looks like
either is checked with a probe of known length. A server that gives no counts can't be checked.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock
from typing import Final

from agents.llm.faults import OverBudget, Overflow, Suspect
from agents.llm.meter import Reading
from agents.llm.request import PromptMessage, Request

Count = Callable[[Request], Reading]

# No server cuts a prompt to fewer tokens than this.
SMALLEST_CUT: Final = 1_024
# How far the count of a cut prompt may be from the size that it was cut to.
SLACK: Final = 4
# A context is nearly always a multiple of one of these.
ROUND_SIZES: Final = (1_000, 1_024)
USUAL_SIZE: Final = 4_096
# Every tokenizer counts this as one token.
ONE_TOKEN: Final = " the"
# The prompt bytes allowed for each token of context. Prose averages more, so a reply still fits.
BYTES_THAT_FIT: Final = 3
# Seconds until what was learned is forgotten, since a server may be restarted with another context.
TRUSTED_FOR: Final = 900


@dataclass(slots=True)
class Context:
    """What this process has learned of one model on one server."""

    # The most tokens that the model has been seen to hold.
    holds: int = 0
    # The token count that the server reports for a prompt that it has cut, once a probe shows it.
    cuts_to: int | None = None
    # Probes are useless: the server refuses a prompt that is too long, or its counts mean nothing.
    is_beyond_testing: bool = False
    # The bytes that a prompt should keep to, once one has been too large.
    fits: int | None = None
    since: float = field(default_factory=time.monotonic)
    _last_count: int = 0
    _last_size: int = 0
    _probing: Lock = field(default_factory=Lock)

    def check(self, reading: Reading, count: Count) -> None:
        """Raise Overflow if the prompt was cut, or the reply pushed its start out."""
        if not reading.counted or reading.input_tokens < SMALLEST_CUT:
            return
        sent, used = reading.input_tokens, reading.input_tokens + reading.output_tokens
        # No word is less than a token.
        words = sum(len(message.content.split()) for message in reading.request.messages)
        repeats = sent == self._last_count and reading.request.size != self._last_size
        self._last_count, self._last_size = sent, reading.request.size
        self.holds = max(self.holds, sent)

        is_round = any((sent + SLACK) % size <= 2 * SLACK for size in ROUND_SIZES)
        probe = max(2 * sent, 2 * words, used) + 16 * SLACK
        # A window's calls end together, and one probe answers for them all.
        if words > sent or repeats or is_round:
            with self._probing:
                self._probe(probe, count)
        elif used // USUAL_SIZE > sent // USUAL_SIZE:
            # The prompt was read whole, so keep the reply even if the cap can't pay for a probe.
            with self._probing, suppress(OverBudget):
                if used > self.holds:
                    self._probe(probe, count)
        if self.cuts_to is None:
            return
        size = self.cuts_to if self.holds <= self.cuts_to + SLACK else 2 * self.cuts_to
        if words > sent or abs(sent - self.cuts_to) <= SLACK or used > size:
            self.fits = self.holds * BYTES_THAT_FIT
            raise Overflow(self.fits)

    def _probe(self, tokens: int, count: Count) -> None:
        if self.is_beyond_testing or self.cuts_to or tokens <= self.holds:
            return
        try:
            counted = count(_filler(tokens)).input_tokens
            if counted < tokens - SLACK and count(_filler(1)).input_tokens >= counted:
                self.is_beyond_testing = True
            elif counted < tokens - SLACK:
                self.cuts_to = counted
            self.holds = max(self.holds, counted)
        except Suspect as failure:
            if not failure.explicit:
                raise failure.as_outage() from None
            self.is_beyond_testing = True


_contexts: dict[tuple[str, str], Context] = {}


def context_of(base_url: str, model: str) -> Context:
    context = _contexts.setdefault((base_url, model), Context())
    if time.monotonic() - context.since > TRUSTED_FOR:
        context = _contexts[base_url, model] = Context()
    return context


def _filler(tokens: int) -> Request:
    return Request((PromptMessage("user", f"Say OK.{ONE_TOKEN * tokens}"),), room=16, is_probe=True)
