"""The forms for taking a seat."""

from typing import Any

from django import forms

from agents.llm.prompts import LONGEST_PERSONA
from arena.names import LONGEST, SHORTEST
from tournament.api.fields import LARGEST
from tournament.coaching.forms import temperament_field, thoughts_field
from tournament.tables.models import Tournament
from tournament.web.forms import CountField, LineField, ProseField, ServiceForm


def program_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="My own program plays this seat",
        required=False,
        help_text="It then needs no temperament. Your corner gives you a token, and a starter.",
    )


class EntryForm(ServiceForm):
    name = LineField(
        label="Your agent's name",
        help_text=f"{SHORTEST} to {LONGEST} characters, in any script. It can't be changed.",
    )

    def __init__(self, table: Tournament, *args: Any, can_keep: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if table.allows_programs:
            self.fields["program"] = program_field()
        if table.model:
            self.fields["persona"] = ProseField(
                max_length=LONGEST_PERSONA,
                required=False,
                widget=forms.Textarea({"rows": 3}),
                help_text="A sentence or two about its character. Left empty, it is given one.",
            )
            self.fields["shares_thoughts"] = thoughts_field()
        else:
            self.fields["temperament"] = temperament_field(table.game_name)
            self.fields["temperament"].required = not table.allows_programs
        if can_keep:
            self.fields["keep"] = forms.BooleanField(
                label="Keep this agent for later tables", required=False, initial=True
            )


class SavedEntryForm(ServiceForm):
    """For a saved agent's button. Its other field is shown only if the entry is refused."""

    agent = CountField(min_value=0, max_value=LARGEST, widget=forms.HiddenInput)
    program = forms.BooleanField(required=False, widget=forms.HiddenInput)
    name = LineField(
        label="Its name at this table",
        required=False,
        help_text="Left empty, its own. The result counts for your agent either way.",
    )
