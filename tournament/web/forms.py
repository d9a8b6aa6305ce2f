"""The base of the site's forms, and fields that take input as people really type it."""

import re
from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from typing import Any, Generic, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import DjangoTemplates

from agents.llm.prices import CENT, parse_price
from arena.text import harmless, one_line, unambiguous, ungrouped
from nightpact.formats.dollars import parse_cents
from nightpact.formats.durations import parse_duration
from tournament.common.errors import Refusal

T = TypeVar("T")


class ServiceForm(forms.Form):
    """Parses input. The rules are the service's, so that every way in obeys the same ones."""

    # What the service returned.
    outcome: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def submit(self, service: Callable[..., object]) -> bool:
        """Call the service with the cleaned data. If it refuses, the form shows why."""
        if not self.is_valid():
            return False
        try:
            self.outcome = service(**self.cleaned_data)
        except Refusal as refusal:
            self.add_error(refusal.field if refusal.field in self.fields else None, str(refusal))
            return False
        return True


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


class NumbersField(ParsedField[list[int]]):
    @staticmethod
    def parse(typed: str) -> list[int]:
        if not re.fullmatch(r"([0-9]{1,4}( ?%)?([ ,;/:+-]+|$))+", typed):
            raise ValueError("Give whole numbers, as in 50, 30, 20.")
        return [int(number) for number in re.findall("[0-9]+", typed)]


class PriceField(ParsedField[Decimal]):
    parse = staticmethod(parse_price)


class LengthField(ParsedField[timedelta]):
    parse = staticmethod(parse_duration)


class MomentField(forms.DateTimeField):
    # Day-first and month-first dates are left out: 01/02 could be either.
    input_formats = ("%Y/%m/%d %H:%M", "%d %B %Y %H:%M", "%d %b %Y %H:%M", "%B %d, %Y %H:%M")
    widget = forms.DateTimeInput({"type": "datetime-local"})
    default_error_messages = {"invalid": "Type the year first, as in 2030-01-31 19:00."}


class Renderer(DjangoTemplates):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
