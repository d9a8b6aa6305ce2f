"""Spotting where a coach's message could be a red line. It is one part of the folding call.

An offer binds nothing. The coach reads it back as a sentence, and draws it or leaves it.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final

from agents import sentences
from agents.llm.prompts import section
from arena import schema
from arena.conditions import Condition, FieldSizes
from arena.errors import BadRedLine
from arena.red_lines import MOST_CONDITIONS, RedLine, RedLineKind, RedLineKinds

MOST_OFFERED: Final = 4
# Of those in the messages. Each adds a choice to the schema for every condition that takes one.
MOST_NUMBERS: Final = 3
# In bytes, with the schema's part, for the game with the most conditions and a full table named.
LARGEST_TASK: Final = 4_500

TASK: Final = (
    "red_lines: null, unless a new message gives a firm rule that the kinds and conditions below"
    " state exactly. Then give each line, with the coach's words that it comes from as its quote."
    " player is null for a rule about everyone. A line applies when all of its conditions hold, and"
    " the first line that applies decides, so give an exception before its general rule. Give none"
    " for a question, a guess, a fact, soft advice, a rule that is being lifted, or a rule with a"
    ' name or a condition that isn\'t listed. A plain "never" is a rule: use the kind that it'
    " leaves."
)


@dataclass(frozen=True, slots=True)
class Offerable:
    """The lines that one seat could draw."""

    kinds: RedLineKinds
    sizes: FieldSizes
    rivals: Sequence[str]

    def task(self) -> str:
        kinds = (f"{kind.name}: {_meaning(kind)}" for kind in self.kinds.kinds.values())
        conditions = (
            f"{one.name}{':N' * bool(one.numbers)}: {'a rival who ' * one.of_a_rival}"
            f"{one.worded('the agent', 'N')}"
            for one in self.kinds.conditions.values()
        )
        return "\n".join((TASK, section("Kinds", kinds), section("Conditions", conditions)))

    def schema(self, messages: Sequence[str], longest_quote: int) -> schema.Schema:
        text = "\n".join(messages)
        # A rival chose their own name, so the model is shown only those that the coach has typed.
        named = sorted(sentences.names_in(text, self.rivals))
        numbers = list(dict.fromkeys(map(int, re.findall(r"\b[0-9]{1,3}\b", text))))[:MOST_NUMBERS]
        conditions = (
            name for one in self.kinds.conditions.values() for name in self._forms(one, numbers)
        )
        line = {
            "quote": schema.text(longest_quote),
            "kind": schema.one_of(self.kinds.kinds),
            "player": schema.optional(schema.one_of(named)) if named else {"type": "null"},
            "when": schema.array(schema.one_of(conditions), most=MOST_CONDITIONS),
        }
        return schema.optional(schema.array(schema.fields(line), most=MOST_OFFERED))

    def read(self, item: dict[str, Any], said: str) -> RedLine | None:
        """None unless the line can be drawn, and could have come from what the coach `said`."""
        kind, player, when = item.get("kind"), item.get("player") or "", item.get("when") or []
        if not isinstance(when, list) or not all(isinstance(one, str) for one in (kind, player)):
            return None
        with suppress(BadRedLine):
            named = sentences.names_in(said, self.rivals)
            return self.kinds.read(str(kind), player, named, list(map(str, when)))
        return None

    def _forms(self, condition: Condition, typed: Sequence[int]) -> Iterator[str]:
        if condition.numbers is None:
            yield condition.name
            return
        usual = condition.usual or range(1, min(len(self.sizes), 5) + 1)
        for number in sorted({*usual, *typed}):
            if number in condition.numbers:
                yield f"{condition.name}:{number}"


def _meaning(kind: RedLineKind) -> str:
    about_one = kind.about_one and kind.about_one.format("a rival")
    return ", or: ".join(filter(None, (kind.about_everyone, about_one)))
