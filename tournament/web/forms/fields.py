"""Fields that take input as people really type it."""

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from typing import Any, Generic, TypeVar

from django import forms
from django.core.exceptions import ValidationError

from agents.llm.prices import CENT, parse_price
from arena.text import harmless, one_line, unambiguous, ungrouped
from tournament.durations import parse_duration
from tournament.money import parse_cents

T = TypeVar("T")


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return one_line(str(value or ""))


class ProseField(forms.CharField):
    widget = forms.Textarea

    def to_python(self, value: Any) -> str:
        return harmless(str(value or ""))


class CountField(forms.IntegerField):
    def to_python(self, value: Any) -> int | None:
        if not isinstance(value, str):
            return super().to_python(value)
        try:
            return super().to_python(ungrouped(unambiguous(one_line(value))))
        except ValueError as error:
            raise ValidationError(f"{error}.", code="invalid") from None


class ParsedField(forms.Field, Generic[T]):
    parse: Callable[[str], T]

    def to_python(self, value: Any) -> T | None:
        typed = one_line(str(value or ""))
        try:
            return self.parse(typed) if typed else None
        except ValueError as error:
            raise ValidationError(str(error), code="invalid") from None


class DollarsField(ParsedField[int]):
    """Cleans to cents."""

    parse = staticmethod(parse_cents)


class CapField(ParsedField[int]):
    """Cleans to microdollars."""

    parse = staticmethod(lambda typed: parse_cents(typed) * CENT)


class PriceField(ParsedField[Decimal]):
    parse = staticmethod(parse_price)


class LengthField(ParsedField[timedelta]):
    parse = staticmethod(parse_duration)
