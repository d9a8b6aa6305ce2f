"""A game's options as people type them: for a flag, a field of a form, or the rules page."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from arena.options import Options
from arena.schema import Schema
from arena.text import ungrouped


@dataclass(frozen=True)
class RuleOption:
    name: str
    description: str
    default: object
    # The JSON schema of its value, when it is given.
    shape: Schema

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def is_switch(self) -> bool:
        return self.shape.get("type") == "boolean"

    @property
    def sample(self) -> str:
        return _sample(self.shape)

    @property
    def usual(self) -> str:
        """The default, as it would be typed."""
        if isinstance(self.default, bool):
            return "on" if self.default else "off"
        if isinstance(self.default, list):
            return ",".join(map(str, self.default)) or "none"
        return "" if self.default is None else str(self.default)

    def read(self, typed: str | bool) -> object:
        """Only as far as pydantic can't read it itself."""
        return typed if isinstance(typed, bool) else _read(self.shape, typed)


def rule_options(type_: type[Options]) -> list[RuleOption]:
    schema, defaults = type_.model_json_schema(), type_().model_dump(mode="json")

    def shape(part: Schema) -> Schema:
        if "$ref" in part:
            return shape(schema["$defs"][part["$ref"].rpartition("/")[2]])
        if "anyOf" in part:
            return shape(part["anyOf"][0])
        return part | {"items": shape(part.get("items", {}))} if _is_list(part) else part

    return [
        RuleOption(name, type_.model_fields[name].description or "", defaults[name], shape(part))
        for name, part in schema["properties"].items()
    ]


def _is_list(shape: Schema) -> bool:
    return shape.get("type") == "array"


def _read(shape: Schema, typed: str) -> object:
    text = typed.strip().replace("\N{MINUS SIGN}", "-")
    if text.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    if _is_list(shape):
        return [_read(shape["items"], part) for part in re.findall(r"[^,;\s]+", text.strip("()[]"))]
    if shape.get("type") == "integer":
        text = ungrouped(text.removesuffix("%"))
    choices = {str(choice).casefold(): choice for choice in shape.get("enum", ())}
    return choices.get(text.casefold(), text)


def _sample(shape: Schema) -> str:
    if _is_list(shape):
        return f"{_sample(shape['items'])},…"
    if choices := shape.get("enum"):
        return "|".join(map(str, choices))
    return "N" if shape.get("type") in ("integer", "number") else "VALUE"
