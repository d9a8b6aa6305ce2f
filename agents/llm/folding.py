"""Folding a coach's messages into the standing orders.

The call sees the orders and the coach's messages, and nothing of the match: no rival's words can
reach it. Even so the model is not trusted. It only points: an order is always whole sentences of
the coach's own, so it can't drop a "not" or swap a name.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from agents import sentences
from agents.llm.blame import ask_as_it_is
from agents.llm.client import Model
from agents.llm.line_offers import LARGEST_TASK, MOST_OFFERED, Offerable
from agents.llm.parsing import last_object
from agents.llm.prompts import joined, numbered, section
from agents.llm.request import PromptMessage, Request
from agents.orders import MOST_ORDERS, ORDERS_BYTES, used
from arena import schema
from arena.red_lines import RedLine
from arena.text import one_line, quoted

LONGEST_ORDER: Final = 300
MOST_SENTENCES: Final = 4
# The share of an order's runs of three characters that must be in the coach's sentences.
FAITHFUL: Final = 0.7

TASK: Final = (
    "You keep the standing orders that a coach gives their agent in a game. Read the coach's new"
    " messages, and reply with one JSON object.\n"
    "add: each new instruction, warning or fact about a rival, copied word for word"
    " from the message. Leave out questions, small talk, a bare yes or no to something that the"
    " agent said, and what the orders already say."
)
REQUESTING: Final = (
    "requests: null, unless a sentence that ends in a question mark really tells the agent what to"
    " do. Then copy it here. One that wants an answer or an opinion is no request."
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
    # The red lines that it could be, for the coach to draw or not.
    offered: tuple[RedLine, ...] = ()


def as_written(messages: Sequence[str]) -> list[Folded]:
    """The fallback without a model: each message is an order, unless it only asks questions."""
    return [Folded([] if sentences.only_asks(text) else [text], []) for text in messages]


def batch(model: Model, messages: Sequence[str]) -> int:
    """How many of the messages one call can take. 0 if even the first is too long."""
    room = model.provider.day_bytes - ORDERS_BYTES - LARGEST_TASK - 2_000
    for count, text in enumerate(messages):
        room -= used([text]) + 1
        if room < 0:
            return count
    return len(messages)


def fold(
    model: Model,
    orders: Sequence[StandingOrder],
    messages: Sequence[str],
    offerable: Offerable | None = None,
) -> list[Folded]:
    """What each message does to the orders. Raises as `ask_as_it_is` does."""
    unpinned = [str(number) for number, order in enumerate(orders, start=1) if not order.pinned]
    answer = last_object(
        ask_as_it_is(model, _request(model, orders, unpinned, messages, offerable))
    )
    written = [_Message(text) for text in messages]

    found = [_passage(item, written) for item in _items(answer, "add")]
    if None in found or not isinstance(answer.get("add"), list):
        # The model made something up, so its omissions can't be trusted either.
        return as_written(messages)
    for message, span in filter(None, found):
        # A weak model copies every sentence, so a simple question must be named as a request.
        if not sentences.only_asks_simply(message.text_of(span)):
            message.spans.append(span)
    requests = (_passage(item, written) for item in _items(answer, "requests"))
    for message, span in filter(None, requests):
        message.spans.append(span)

    for item in _items(answer, "red_lines")[:MOST_OFFERED]:
        if (
            offerable
            and isinstance(item, dict)
            and (passage := _passage(item.get("quote"), written))
        ):
            message, span = passage
            # The rival may be named in an earlier sentence: "Flo lies. Never sign with her."
            if not sentences.only_asks_simply(message.text_of(span)):
                message.offer(offerable.read(item, message.text_of(range(span.stop))))

    for item in _items(answer, "withdraw"):
        match item:
            case {"order": number, "quote": quote} if str(number) in unpinned:
                place = int(number) - 1
                if passage := _passage(quote, written):
                    message, span = passage
                    # Keeping an order by mistake does little harm, since a later one beats it.
                    if sentences.share_a_topic(message.text_of(span), orders[place].text):
                        message.withdrawn.append(place)
    return [message.folded() for message in written]


class _Message:
    def __init__(self, text: str) -> None:
        self.sentences = sentences.split(text)
        self.runs = [_runs(sentence) for sentence in self.sentences]
        self.spans: list[range] = []
        self.withdrawn: list[int] = []
        self.offered: list[RedLine] = []

    def offer(self, line: RedLine | None) -> None:
        if line and line not in self.offered:
            self.offered.append(line)

    def text_of(self, span: Iterable[int]) -> str:
        return one_line("".join(self.sentences[number] for number in span))

    def folded(self) -> Folded:
        added, taken = [], set[int]()
        for span in sorted(self.spans, key=lambda span: (span.start, -span.stop)):
            if not taken.issuperset(span):
                added.append(self.text_of(span))
                taken.update(span)
        return Folded(added, self.withdrawn, tuple(self.offered))


def _request(
    model: Model,
    orders: Sequence[StandingOrder],
    unpinned: list[str],
    messages: Sequence[str],
    offerable: Offerable | None,
) -> Request:
    copies = schema.array(schema.text(LONGEST_ORDER), most=MOST_ORDERS)
    task, parts = [TASK], {"add": copies}
    if any(sentences.only_asks(one) for text in messages for one in sentences.worded(text)):
        task.append(REQUESTING)
        parts["requests"] = schema.optional(copies)
    if unpinned:
        task.append(WITHDRAWING)
        reason = schema.fields(
            {"order": schema.one_of(unpinned), "quote": schema.text(LONGEST_ORDER)}
        )
        parts["withdraw"] = schema.optional(schema.array(reason, most=len(unpinned)))
    if offerable:
        task.append(offerable.task())
        parts["red_lines"] = offerable.schema(messages, LONGEST_ORDER)
    told = joined(
        section("Standing orders", numbered(order.text for order in orders)),
        section("The coach's new messages", map(quoted, messages)),
    )
    prompt = (PromptMessage("system", "\n".join(task)), PromptMessage("user", told))
    return Request(prompt, model.provider.reply_tokens, schema.fields(parts))


def _items(answer: dict[str, Any], key: str) -> list[Any]:
    items = answer.get(key)
    return items[:MOST_ORDERS] if isinstance(items, list) else []


def _passage(words: object, messages: Sequence[_Message]) -> tuple[_Message, range] | None:
    """The coach's sentences that best match the model's quote. Ties go to fewer, then to later."""
    wanted = _runs(words[:LONGEST_ORDER]) if isinstance(words, str) else set()
    passages = [
        (len(wanted & set().union(*message.runs[start:stop])), start - stop, number, start, stop)
        for number, message in enumerate(messages)
        for start in range(len(message.runs))
        if wanted & message.runs[start]
        for stop in range(start + 1, min(start + MOST_SENTENCES, len(message.runs)) + 1)
    ]
    shared, _, number, start, stop = max(passages, default=(0, 0, 0, 0, 0))
    if shared < max(FAITHFUL * len(wanted), 2):
        return None
    return messages[number], range(start, stop)


def _runs(text: str) -> set[str]:
    words = re.findall(r"\w+", text.casefold())
    return {word[start : start + 3] for word in words for start in range(max(len(word) - 2, 1))}
