from typing import Any

from django import forms

from agents.bots import BOTS
from agents.llm.prompts import LONGEST_PERSONA
from arena.names import LONGEST, SHORTEST
from tournament.models import Tournament
from tournament.web.forms.base import ServiceForm
from tournament.web.forms.fields import LineField, ProseField


def _temperament_field(table: Tournament) -> forms.ChoiceField:
    choices = [(bot.name, f"{bot.name}: {bot.idea}") for bot in BOTS[table.game_name]]
    return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, initial=choices[0][0])


class EntryForm(ServiceForm):
    name = LineField(
        label="Your agent's name",
        help_text=f"{SHORTEST} to {LONGEST} characters, in any script. It can't be changed.",
    )

    def __init__(self, table: Tournament, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if table.model:
            self.fields["persona"] = LineField(
                max_length=LONGEST_PERSONA,
                required=False,
                widget=forms.Textarea({"rows": 3}),
                help_text="A sentence or two about its character. Left empty, it is given one.",
            )
        else:
            self.fields["temperament"] = _temperament_field(table)


class TemperamentForm(ServiceForm):
    def __init__(self, table: Tournament, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["temperament"] = _temperament_field(table)


class MessageForm(ServiceForm):
    text = ProseField(
        label="Your message",
        # Preserved, so that a live update never takes away what is being typed.
        widget=forms.Textarea({"rows": 3, "hx-preserve": "true"}),
    )


class ReadyForm(ServiceForm):
    night = forms.IntegerField()
    ready = forms.BooleanField(required=False)
