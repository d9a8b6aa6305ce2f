"""How one of a launch's terms is declared, and the form field and API field that follow from it."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Final

from django import forms
from rest_framework import serializers

from nightpact.formats.dollars import dollars
from tournament.api import fields as api_fields
from tournament.web import forms as form_fields


@dataclass(frozen=True)
class Kind:
    """The classes of field that read a term."""

    # None if the launch page asks for the term in a way of its own.
    form: type[forms.Field] | None
    api: Callable[..., "serializers.Field[Any, Any, Any, Any]"]
    # Writes a default as an organizer would type it.
    spell: Callable[[Any], object] = lambda default: default


LINE: Final = Kind(form_fields.LineField, api_fields.Line)
PROSE: Final = Kind(form_fields.ProseField, api_fields.Prose)
COUNT: Final = Kind(form_fields.CountField, api_fields.Count)
CENTS: Final = Kind(form_fields.DollarsField, api_fields.Count, spell=dollars)
MICRODOLLARS: Final = Kind(form_fields.CapField, api_fields.Whole)
PERCENTAGES: Final = Kind(form_fields.NumbersField, serializers.ListField)
SWITCH: Final = Kind(forms.BooleanField, serializers.BooleanField)
CHOICE: Final = Kind(forms.ChoiceField, api_fields.Word)
LENGTH: Final = Kind(form_fields.LengthField, api_fields.Seconds)
MOMENT: Final = Kind(form_fields.MomentField, api_fields.Moment)


class Section(Enum):
    """A panel of the launch page: its title, and a hint at its contents."""

    TABLE = "The table", "description, fewest seats, house agents, invitations"
    CUP = "A cup", "many entries, in heats"
    MONEY = "The money", "real money, prizes, service fee"
    CLOCK = "The clock", "pace, start"
    COACHING = "Coaching", "red lines, rehearsals"
    PROGRAMS = "An open table", "coaches' own programs may play"


@dataclass(frozen=True)
class Limit:
    allows: Callable[[Any], bool]
    refusal: str


@dataclass(frozen=True)
class Term:
    kind: Kind
    # Left out, Django makes one from the term's name.
    label: str | None = None
    help: str = ""
    api_help: str | None = None
    # None if launch.html places the field itself.
    section: Section | None = None
    # The form shows the default, and refuses an empty field. Otherwise, empty means the default.
    prefilled: bool = False
    max_length: int | None = None
    choices: Sequence[tuple[str, Any]] | None = None
    # Checked at every launch, whichever way the terms came.
    limit: Limit | None = None
    # The columns of Tournament that hold it, if not the one of its own name.
    stored_in: tuple[str, ...] | None = None
    # More arguments for one field alone, where the two really differ.
    form: Mapping[str, Any] = field(default_factory=dict)
    api: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class DeclaredTerm:
    """A `Term`, with the name and the default that `LaunchTerms` gives it."""

    name: str
    term: Term
    is_required: bool
    default: object

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.name,) if self.term.stored_in is None else self.term.stored_in

    def form_field(self) -> forms.Field | None:
        term = self.term
        if term.kind.form is None:
            return None
        shows_default = term.prefilled or term.kind is SWITCH
        arguments = self._shared_arguments() | {
            "label": term.label,
            "help_text": term.help,
            "required": self.is_required or term.prefilled,
            "initial": term.kind.spell(self.default) if shows_default else None,
        }
        return term.kind.form(**{**arguments, **term.form})

    def api_field(self) -> "serializers.Field[Any, Any, Any, Any]":
        term = self.term
        arguments = self._shared_arguments()
        arguments |= {"help_text": term.api_help, "required": self.is_required}
        if self.default == "":
            arguments["allow_blank"] = True
        # Copied, because a list's `child` field can be bound to only one parent.
        return term.kind.api(**{**arguments, **deepcopy(term.api)})

    def _shared_arguments(self) -> dict[str, Any]:
        shared = {"max_length": self.term.max_length, "choices": self.term.choices}
        return {name: value for name, value in shared.items() if value is not None}
