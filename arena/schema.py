"""JSON schemas, in the subset that providers accept for strict replies."""

from collections.abc import Iterable, Mapping
from typing import Any, Final

Schema = dict[str, Any]

# llama.cpp drops the whole schema if a text in it may be longer than this.
LONGEST_TEXT: Final = 1_999


def text(longest: int) -> Schema:
    return {"type": "string", "maxLength": min(longest, LONGEST_TEXT)}


def whole(least: int, most: int) -> Schema:
    return {"type": "integer", "minimum": least, "maximum": most}


def one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}


def array(items: Schema, *, most: int, least: int = 0) -> Schema:
    schema: Schema = {"type": "array", "items": items, "maxItems": most}
    return schema | {"minItems": least} if least else schema


def either(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def optional(schema: Schema) -> Schema:
    # A strict schema requires every property, so null is how one is left out.
    return either({"type": "null"}, schema)


def fields(properties: Mapping[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }
