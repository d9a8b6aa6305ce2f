"""Folding a coach's messages into the standing orders.

The call sees the orders and the coach's messages, and nothing of the match: no rival's words can
reach it. Even so the model is not trusted. An order must be in the coach's words, and withdrawing
one takes a quotation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from agents.llm.blame import Asker
from agents.llm.client import Model
from agents.llm.parsing import last_object
from agents.llm.prompts import joined, numbered, section
from agents.llm.request import BYTES_PER_TOKEN, Request, Turn
from agents.orders import MOST_ORDERS, ORDERS_BYTES, used
from arena import schema
from arena.text import one_line, quoted

LONGEST_ORDER: Final = 300
SHORTEST_QUOTE: Final = 8
# The share of an order's runs of three characters that must also be in its message.
FAITHFUL: Final = 0.7

TASK: Final = (
    "You keep the standing orders that a coach gives their agent in a game. Read the coach's new"
    " messages, and reply with one JSON object.\n"
    "add: each new instruction, warning or fact about a rival, as one short order in the coach's"
    " own words. Leave out questions, small talk, and what the orders already say."
)
WITHDRAWING: Final = (
    "withdraw: null, unless a new message cancels or replaces a standing order. Then give the"
    " order's number, and quote the coach's words that do so."
)


class StandingOrder(NamedTuple):
    text: str
    pinned: bool


@dataclass(frozen=True, slots=True)
class Folded:
    """What one message does to the orders."""

    added: list[str]
    # Places in the list that was given, from 0.
    withdrawn: list[int]


def as_written(messages: Sequence[str]) -> list[Folded]:
    return [Folded([message], []) for message in messages]


def batch(model: Model, messages: Sequence[str]) -> int:
    """How many of the messages one call can take. 0 if even the first is too long."""
    room = model.provider.prompt_tokens * BYTES_PER_TOKEN - ORDERS_BYTES - 2_000
    for count, text in enumerate(messages):
        room -= used([text]) + 1
        if room < 0:
            return count
    return len(messages)


def fold(model: Model, orders: Sequence[StandingOrder], messages: Sequence[str]) -> list[Folded]:
    """One for each message. Raises as `Asker.ask` does."""
    loose = [str(number) for number, order in enumerate(orders, start=1) if not order.pinned]
    asker = Asker(model, [_request(model, orders, loose, messages)], bare_at=None)
    answer = last_object(asker.ask())
    folded = [Folded([], []) for _ in messages]

    trusted = isinstance(answer.get("add"), list)
    for item in _items(answer, "add"):
        text = one_line(item)[:LONGEST_ORDER] if isinstance(item, str) else ""
        source = _source(text, messages)
        trusted &= source is not None
        if source is not None:
            folded[source].added.append(text)
    if not trusted:
        # It made something up, so what it left out can't be relied on either.
        return as_written(messages)

    for item in _items(answer, "withdraw"):
        match item:
            case {"order": number, "quote": str(quote)} if str(number) in loose:
                quote = _plain(quote)
                for message, outcome in zip(messages, folded, strict=True):
                    if len(quote) >= SHORTEST_QUOTE and quote in _plain(message):
                        outcome.withdrawn.append(int(number) - 1)
                        break
    return folded


def _request(
    model: Model, orders: Sequence[StandingOrder], loose: list[str], messages: Sequence[str]
) -> Request:
    parts = {"add": schema.array(schema.text(LONGEST_ORDER), most=MOST_ORDERS)}
    if loose:
        reason = schema.fields({"order": schema.one_of(loose), "quote": schema.text(LONGEST_ORDER)})
        parts["withdraw"] = schema.optional(schema.array(reason, most=len(loose)))
    told = joined(
        section("Standing orders", numbered(order.text for order in orders)),
        section("The coach's new messages", map(quoted, messages)),
    )
    turns = (Turn("system", f"{TASK}\n{WITHDRAWING}" if loose else TASK), Turn("user", told))
    return Request(turns, model.provider.reply_tokens, schema.fields(parts))


def _items(answer: dict[str, Any], key: str) -> list[Any]:
    items = answer.get(key)
    return items[:MOST_ORDERS] if isinstance(items, list) else []


def _source(order: str, messages: Sequence[str]) -> int | None:
    """The message whose words the order is in; of equals, the latest."""
    runs = _runs(order)
    share, source = max((len(runs & _runs(text)), number) for number, text in enumerate(messages))
    long_enough = len(order) >= min(SHORTEST_QUOTE, len(messages[source]))
    return source if runs and long_enough and share >= FAITHFUL * len(runs) else None


def _runs(text: str) -> set[str]:
    plain = _plain(text)
    return {plain[start : start + 3] for start in range(len(plain) - 2)}


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).strip('."')
