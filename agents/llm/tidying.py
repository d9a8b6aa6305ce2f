"""Mending the slips in an answer that leave no doubt about what was meant.

The move's schema says what belongs where. Whatever can't be mended is left for the menu to refuse.
"""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from agents.llm.parsing import without_opening_reasoning
from arena.schema import Schema
from arena.text import one_line, shortened


class Overlong(NamedTuple):
    # As it will be delivered, ending in ….
    text: str
    # The characters that were written.
    length: int


class Tidied(NamedTuple):
    answer: dict[str, Any]
    overlong: list[Overlong]


def tidied(answer: Mapping[str, Any], parts: Mapping[str, Schema]) -> Tidied:
    """With what came inside a string unpacked, and each text rid of reasoning and cut to fit."""
    overlong: list[Overlong] = []
    return Tidied(_fields(answer, parts, overlong), overlong)


def _fields(
    given: Mapping[str, Any], parts: Mapping[str, Schema], overlong: list[Overlong]
) -> dict[str, Any]:
    return {
        name: _value(value, parts[name], overlong) if name in parts else value
        for name, value in given.items()
    }


def _value(value: object, schema: Schema, overlong: list[Overlong]) -> object:
    forms = {form.get("type"): form for form in schema.get("anyOf", [schema])}
    if isinstance(value, str):
        if longest := forms.get("string", {}).get("maxLength"):
            return _cut(without_opening_reasoning(value), longest, overlong)
        value = _unpacked(value, forms)
    if isinstance(value, list) and "array" in forms:
        return [_value(item, forms["array"]["items"], overlong) for item in value]
    if isinstance(value, dict) and "object" in forms:
        return _fields(value, forms["object"]["properties"], overlong)
    return value


def _cut(text: str, longest: int, overlong: list[Overlong]) -> str:
    words = one_line(text)
    if len(words) <= longest:
        return text
    overlong.append(Overlong(shortened(words, longest), len(words)))
    return overlong[-1].text


def _unpacked(text: str, forms: Mapping[str, Schema]) -> object:
    try:
        inner = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return text
    kind = {list: "array", dict: "object", type(None): "null"}.get(type(inner))
    # A player may be called "null".
    is_a_name = inner is None and "string" in forms
    return inner if kind in forms and not is_a_name else text
