"""Every game's rule options as flags, made from the fields of its `Options`."""

import json
import re
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from collections.abc import Iterable, Mapping
from contextlib import suppress
from textwrap import fill
from typing import Any, Final

from arena.errors import BadSetup
from arena.game import Options
from arena.schema import Schema
from arena.text import listed

# Keeps them apart from a command's own arguments.
_PREFIX: Final = "rule:"


def add_rule_flags(parser: ArgumentParser, types: Iterable[type[Options]]) -> None:
    """Games may share a flag, so its value is read only once the game is known."""
    fields = {name: shapes for type_ in types for name, shapes in _fields(type_).items()}
    for name, shapes in fields.items():
        parser.add_argument(
            *dict.fromkeys((_flag(name), f"--{name}")),
            action=BooleanOptionalAction if _is_switch(shapes) else "store",
            dest=_PREFIX + name,
            default=SUPPRESS,
            help=SUPPRESS,
        )


def rules_given(game: str, type_: type[Options], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Read only as far as pydantic can't read them itself."""
    fields = _fields(type_)
    typed = {
        key.removeprefix(_PREFIX): value
        for key, value in arguments.items()
        if key.startswith(_PREFIX)
    }
    if strangers := typed.keys() - fields:
        own = f"Its own are {listed(map(_flag, fields))}." if fields else "It has none."
        raise BadSetup(f"{_flag(min(strangers))} is another game's option, not {game}'s. {own}")
    return {name: _read(fields[name], value) for name, value in typed.items()}


def rules_help(type_: type[Options]) -> str:
    defaults, lines = type_().model_dump(mode="json"), []
    for name, shapes in _fields(type_).items():
        flag, default = _flag(name), defaults[name]
        usage = f"{flag}, --no-{flag[2:]}" if _is_switch(shapes) else f"{flag} {_sample(shapes)}"
        words = type_.model_fields[name].description or ""
        if default is not None:
            words += f" Default: {_typed(default)}."
        lines += [f"  {usage}", fill(words, 78, initial_indent=" " * 6, subsequent_indent=" " * 6)]
    return "\n".join(lines)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _fields(type_: type[Options]) -> dict[str, list[Schema]]:
    """For each option, the JSON schemas of which it must fit one."""
    schema = type_.model_json_schema()

    def shapes(part: Schema) -> list[Schema]:
        if "$ref" in part:
            return shapes(schema["$defs"][part["$ref"].rpartition("/")[2]])
        if "anyOf" in part:
            return [shape for choice in part["anyOf"] for shape in shapes(choice)]
        return [part | {"items": shapes(part.get("items", {}))} if _is_list([part]) else part]

    return {name: shapes(part) for name, part in schema["properties"].items()}


def _is_switch(shapes: list[Schema]) -> bool:
    return shapes[0].get("type") == "boolean"


def _is_list(shapes: list[Schema]) -> bool:
    return shapes[0].get("type") == "array"


def _read(shapes: list[Schema], typed: str | bool) -> object:
    if isinstance(typed, bool):
        return typed
    text = typed.strip().replace("\N{MINUS SIGN}", "-")
    if text.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    if _is_list(shapes):
        parts = re.findall(r"[^,;\s]+", text.strip("()[]"))
        return [_read(shapes[0]["items"], part) for part in parts]
    choices = {str(choice).casefold(): choice for choice in shapes[0].get("enum", ())}
    return choices.get(text.casefold(), text)


def _sample(shapes: list[Schema]) -> str:
    if _is_list(shapes):
        return f"{_sample(shapes[0]['items'])},…"
    if choices := shapes[0].get("enum"):
        return "|".join(map(str, choices))
    return "N" if shapes[0].get("type") in ("integer", "number") else "VALUE"


def _typed(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return (",".join(map(str, value)) or "none") if isinstance(value, list) else str(value)
