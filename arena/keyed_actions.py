"""Actions as a model is asked to write them: {"kill": {"player": "Bo", "amount": 1000}}.

A strict schema can't offer the {"do": "kill", …} that a record holds. OpenAI refuses alternatives
that share their first key, and Groq those that share a value of "do" or any second list of words.
So each form of an action goes under a key of its own.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from arena import schema
from arena.errors import IllegalMove
from arena.names import find_name
from arena.text import quoted
from arena.values import value
from arena.verbs import Number, Verb, Word

# What stands for no arguments. Some servers refuse an object without properties.
YES: Final = "yes"
_BLANK: Final = "…"


@value
class Family:
    """Forms of one verb that share a line of the instructions."""

    key: str
    forms: tuple[Verb, ...]

    @property
    def is_keyed_by_first(self) -> bool:
        """Whether each form's key ends in its first argument: "gossip Bo"."""
        return len(self.forms) > 1 or self.forms[0].is_keyed_by_first

    def shapes(self) -> Iterator[schema.Schema]:
        for form in self.forms:
            key = f"{self.key} {_first_word(form)}" if self.is_keyed_by_first else self.key
            inside = {argument.name: argument.shape() for argument in self._inside(form)}
            yield schema.fields({key: schema.fields(inside) if inside else schema.one_of([YES])})

    def instruction(self) -> str:
        """The action as JSON with a blank wherever there is a choice, and then its advice."""
        first, key = self.forms[0], self.key
        if self.is_keyed_by_first:
            only = _first_word(first) if len(self.forms) == 1 else None
            key += f" {only}" if only else f" <{first.arguments[0].name}>"
        fields = []
        for arguments in zip(*map(self._inside, self.forms), strict=True):
            shown, *others = {_outline(argument) for argument in arguments}
            fields.append(f"{quoted(arguments[0].name)}: {_BLANK if others else shown}")
        inside = f"{{{', '.join(fields)}}}" if fields else quoted(YES)
        return f"{{{quoted(key)}: {inside}}} {first.advice}".rstrip()

    def _inside(self, form: Verb) -> tuple[Word | Number, ...]:
        return form.arguments[1:] if self.is_keyed_by_first else form.arguments


def families(verbs: Iterable[Verb]) -> Iterator[Family]:
    """The forms, grouped. A second family with no key of its own gets one such as "use_2"."""
    alike: dict[tuple[str, ...], list[Verb]] = {}
    for verb in verbs:
        likeness = (
            verb.key or verb.name,
            verb.advice,
            *(argument.name for argument in verb.arguments),
        )
        alike.setdefault(likeness, []).append(verb)
    seen: Counter[str] = Counter()
    for (name, *_), forms in alike.items():
        differ_at_once = len({_first_word(form) for form in forms} - {None}) == len(forms)
        for members in [forms] if differ_at_once else ([form] for form in forms):
            seen[name] += 1
            yield Family(f"{name}_{seen[name]}" if seen[name] > 1 else name, tuple(members))


def unkeyed(verbs: Sequence[Verb], raw: object) -> object:
    """The action with its "do", if it came under a key. Anything else is left as it is."""
    if not isinstance(raw, dict) or len(raw) != 1 or "do" in raw:
        return raw
    ((key, inside),) = raw.items()
    arguments = {} if inside in (YES, True) else inside
    if not (isinstance(key, str) and isinstance(arguments, dict)):
        return raw
    name, _, word = key.strip().partition(" ")
    name = next((verb.name for verb in verbs if name and verb.key == name.lower()), name)
    if not any(verb.name == name for verb in verbs):
        name = re.sub(r"_[0-9]{1,3}\Z", "", name)
    if not word:
        return arguments | {"do": name}
    for verb in verbs:
        if verb.name == name.lower() and verb.arguments:
            first = verb.arguments[0].name
            if not find_name(str(arguments.get(first, word)), (word,)):
                raise IllegalMove(f"its key and its {first} disagree.")
            return arguments | {"do": name, first: word}
    return arguments | {"do": key}


def _first_word(form: Verb) -> str | None:
    """The value of the form's first argument, if only one value is allowed."""
    match form.arguments:
        case (Word(among=(only,)), *_):
            return only
    return None


def _outline(argument: Word | Number) -> str:
    if isinstance(argument, Word):
        return quoted(argument.among[0]) if len(argument.among) == 1 else _BLANK
    return str(argument.least) if argument.least == argument.most else _BLANK
