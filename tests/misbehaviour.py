"""A model that knows its mind, behind a server that misbehaves as real ones are reported to."""

import json
import re
from collections import Counter
from random import Random
from threading import Lock

from arena.talk import LONGEST_MESSAGE
from nightpact.conformance.playouts import sample
from tests.model_server import Raw, completion, failure, willing

CUT_SPEECH = "o" * (LONGEST_MESSAGE - 1) + "…"
FILTERED_SPEECH = "Pick your poison."
DRAFT = json.dumps({"say": [{"to": "all", "text": "This was only a draft."}], "actions": []})


def occasion(call):
    """Which move this is, however often and in whatever form it is asked for."""
    return f"{call.player}, {re.search('Your move: .*', call.text)[0]}" if call.is_move else "probe"


def steady(call):
    """The same reply on the same occasion."""
    if not call.is_move:
        return willing(call)
    rng = Random(occasion(call))
    reply = sample(call.schema, rng)
    if reply.get("say"):
        first = reply["say"][0]
        (text,) = rng.choices([first["text"], CUT_SPEECH, FILTERED_SPEECH], weights=[6, 3, 1])
        reply["say"] = [first | {"text": text}]
    return reply


def _packed(text):
    parts = json.loads(text).items()
    return {key: json.dumps(one) if isinstance(one, list | dict) else one for key, one in parts}


# Each makes a response of the reply's JSON. These leave no doubt about the move.
ODDITIES = {
    "a withdrawn draft": lambda text: f"{DRAFT} No. Final answer: {text[:-1]},}}",
    "reasoning after it": lambda text: f"{text}<thought>Perhaps {DRAFT}. No.</thought>",
    "parts": lambda text: completion(
        [{"type": "text", "text": text}, {"type": "thinking", "thinking": DRAFT}]
    ),
    "blank lines": lambda text: completion(text + "\n" * 200, "length"),
    "lists in strings": _packed,
    "a long message": lambda text: text.replace("o…", "o" * 62),
    "hidden thinking": lambda text: completion(
        text, usage={"prompt_tokens": 0, "completion_tokens": 100, "total_tokens": 3_000}
    ),
}
# The model's own, for which it has one retry.
SLIPS = {
    "only reasoning": lambda text: f"<thought>Perhaps {DRAFT}. No.</thought>I will honor.",
    "a broken last attempt": lambda text: f"{DRAFT} No. Final answer: {json.loads(text)!r}",
}
FAULTS = {
    "empty": lambda text: completion(""),
    "null": lambda text: completion(None),
    "half an object": lambda text: completion(text[: len(text) // 2], "something_new"),
    "out of room": lambda text: completion(text[: len(text) // 2], "length"),
    "a 400 for room": lambda text: failure(400, "The output limit was reached."),
    "a 400 for no reason": lambda text: failure(400),
    "no credit": lambda text: failure(400, "Your credit is too low."),
    "a 413": lambda text: failure(413, "Request too large.", "rate_limit_exceeded"),
    "a 429": lambda text: failure(429),
    "a gateway's timeout": lambda text: failure(504, "Upstream timed out."),
    "a 500": lambda text: failure(500),
    "an error under a 200": lambda text: Raw(body={"error": {"code": 502}}),
    "a dropped connection": lambda text: Raw(body='{"choi', headers={"Content-Length": 900}),
}
WAYS = ODDITIES | SLIPS | FAULTS


class Misbehaviour:
    """For `ModelServer.respond`. Calls made at once draw the same ways in whatever order."""

    def __init__(self, seed, share_of_faults=0.3):
        self.seed, self.share_of_faults = seed, share_of_faults
        self.used = set()
        self._asked, self._lock = Counter(), Lock()

    def __call__(self, call):
        # As a reasoning model answers the smallest probe.
        if call.body.get("max_completion_tokens", call.body.get("max_tokens")) <= 16:
            return failure(400, "Could not finish the message: the output limit was reached.")
        if FILTERED_SPEECH in call.text:
            return failure(400, "The prompt was filtered.", "content_filter")
        with self._lock:
            self._asked[occasion(call)] += 1
            tries = self._asked[occasion(call)]
        rng = Random(f"{self.seed}, {occasion(call)}, {tries}")
        if rng.random() < self.share_of_faults:
            way = rng.choice(list(FAULTS))
        else:
            way = rng.choice(list(ODDITIES | SLIPS if call.is_move and tries == 1 else ODDITIES))
        self.used.add(way)
        return WAYS[way](json.dumps(steady(call), ensure_ascii=False))
