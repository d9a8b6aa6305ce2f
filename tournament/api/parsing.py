"""JSON in, and JSON out."""

from typing import Any, Final

from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser

DEEPEST: Final = 10


class Parser(JSONParser):
    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        too_deep = ParseError(f"JSON can be nested at most {DEEPEST} deep.")
        try:
            # JSON is UTF-8, whatever the header claims; and some editors put a mark before it.
            data = super().parse(stream, media_type, {"encoding": "utf-8-sig"})
        except RecursionError:
            raise too_deep from None
        level: list[object] = [data]
        for _ in range(DEEPEST + 1):
            level = [inner for value in level for inner in _contents(value)]
        if level:
            raise too_deep
        return data


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def _contents(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []
