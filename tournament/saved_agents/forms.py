"""The forms for a saved agent, its playbooks, and what a table gives back to it."""

import re
from typing import Any, Final

from django import forms
from django.http import QueryDict

from agents.llm.prompts import LONGEST_PERSONA
from agents.orders import MOST_ORDERS
from arena.errors import BadRedLine
from arena.game import AnyGame
from arena.games import GAMES
from arena.names import LONGEST, SHORTEST
from arena.red_lines import TypedLine
from tournament.coaching.forms import RedLineForm, temperament_field
from tournament.coaching.red_lines import DrawnLine, described
from tournament.saved_agents.models import SavedAgent
from tournament.watching.emblems import HUES, SHAPES
from tournament.web.forms import CountField, LineField, ProseField, ServiceForm

BULLET: Final = re.compile(r"^\s*([-*•]|\d{1,2}[.)])\s+")


def game_field(**kwargs: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(game.name, game.title) for game in GAMES.values()], **kwargs)


class NewAgentForm(ServiceForm):
    name = LineField(help_text=f"{SHORTEST} to {LONGEST} characters, in any script.")


class AgentForm(NewAgentForm):
    based_on = CountField(widget=forms.HiddenInput)
    colour = forms.ChoiceField(choices=[("", ""), *zip(HUES, HUES, strict=True)], required=False)
    shape = forms.ChoiceField(choices=list(zip(SHAPES, SHAPES, strict=True)), required=False)
    persona = ProseField(
        max_length=LONGEST_PERSONA,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="A sentence or two about its character. Left empty, each table gives it one.",
    )

    @classmethod
    def of(cls, agent: SavedAgent, data: QueryDict | None) -> "AgentForm":
        colour, _, shape = agent.emblem.partition(" ")
        saved = {"name": agent.name, "persona": agent.latest.persona, "colour": colour}
        return cls(
            data, initial=saved | {"shape": shape or "star", "based_on": agent.latest.number}
        )

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        colour, shape = cleaned.pop("colour", ""), cleaned.pop("shape", "")
        return cleaned | {"emblem": colour and f"{colour} {shape}"}


class PlaybookForm(ServiceForm):
    """Until it is saved, the form holds the red lines itself, and its buttons only redraw it."""

    based_on = CountField(widget=forms.HiddenInput)
    orders = ProseField(
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text=f"Up to {MOST_ORDERS}, each on a line of its own. Only a model reads them.",
    )

    def __init__(self, agent: SavedAgent, game: AnyGame, data: QueryDict | None) -> None:
        playbook = agent.latest.playbook(game.name)
        saved = {"orders": "\n".join(playbook.orders), "temperament": playbook.temperament}
        super().__init__(data, initial=saved | {"based_on": agent.latest.number})
        self.fields["temperament"] = temperament_field(game.name)
        self._game, self._name, self._lines = game, agent.name, list(playbook.red_lines)
        self._orders = playbook.orders
        self._sizes = game.field_sizes(game.read_options({}, game.usual_seats), game.usual_seats)
        self.new_line = RedLineForm(game.red_lines, self._sizes, (), data, optional=True)

    @property
    def only_redraws(self) -> bool:
        return bool(self.data.keys() & {"add", "remove", "first"})

    @property
    def lines(self) -> list[DrawnLine]:
        return described(self._game, self._name, self._lines)

    @property
    def warnings(self) -> list[str]:
        return self._game.red_lines.never_applying(self._lines, self._name, self._sizes)

    def clean(self) -> dict[str, Any]:
        try:
            self._change_lines()
        except BadRedLine as error:
            raise forms.ValidationError(str(error)) from None
        typed = self.cleaned_data.get("orders", "").splitlines()
        return self.cleaned_data | {
            "orders": [text if text in self._orders else BULLET.sub("", text) for text in typed],
            "red_lines": [TypedLine(line.kind, when=line.when) for line in self._lines],
        }

    def _change_lines(self) -> None:
        kinds = self._game.red_lines
        assert isinstance(self.data, QueryDict)
        # Each hidden field holds a line's kind, and then its conditions.
        held = (text.split() or [""] for text in self.data.getlist("lines"))
        typed = (TypedLine(kind, when=when) for kind, *when in held)
        lines = self._lines = list(kinds.read_all(typed, rivals=()))
        places = {str(place): line for place, line in enumerate(lines)}
        if removed := places.get(self.data.get("remove", "")):
            lines.remove(removed)
        elif first := places.get(self.data.get("first", "")):
            lines.sort(key=lambda line: line != first)
        elif self.new_line.is_valid() and (picked := self.new_line.cleaned_data)["kind"]:
            # Saving takes a line that was picked and not yet added, too.
            line = kinds.read(picked["kind"], "", (), picked["when"])
            lines[:] = kinds.drawn(line, lines, self._name, self._sizes)
            self.new_line = RedLineForm(kinds, self._sizes, (), optional=True)
        elif "add" in self.data:
            raise BadRedLine("Choose a red line to add.")


class ImportForm(ServiceForm):
    lineup = forms.FileField(label="Lineup file", widget=forms.FileInput({"accept": ".toml,.txt"}))
    game = game_field(help_text="For a file that doesn't name its game.")

    def clean_lineup(self) -> bytes:
        return bytes(self.cleaned_data["lineup"].read())


class LessonForm(ServiceForm):
    text = ProseField(label="The lesson, as an order", widget=forms.Textarea({"rows": 3}))
