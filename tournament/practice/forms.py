"""The forms that begin a sparring or a practice table."""

from collections.abc import Sequence
from typing import Any, Final

from django import forms

from tournament.coaching.forms import temperament_choices
from tournament.entries.forms import program_field
from tournament.practice.sparring import has_a_position, usual_temperament
from tournament.saved_agents.forms import game_field
from tournament.saved_agents.models import SavedAgent
from tournament.saved_agents.seating import agent_for
from tournament.tables.models import Seat
from tournament.web.forms import LineField, ServiceForm

VERSIONS_OFFERED: Final = 50


def _versions(agent: SavedAgent) -> list[tuple[object, str]]:
    latest = agent.versions.order_by("-number")[:VERSIONS_OFFERED]
    return [(version.number, f"{version}: {version.origin}") for version in latest]


def _against(agent: SavedAgent) -> forms.Field:
    return forms.TypedChoiceField(
        label="Compare it with",
        choices=[("", "(nothing)"), *_versions(agent)],
        coerce=int,
        empty_value=None,
        required=False,
        help_text="Both meet the same seeds and the same rivals. It takes twice as long.",
    )


class AgentSparringForm(ServiceForm):
    def __init__(self, agent: SavedAgent, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["version"] = forms.TypedChoiceField(choices=_versions(agent), coerce=int)
        self.fields["against"] = _against(agent)


class SeatSparringForm(ServiceForm):
    def __init__(self, seat: Seat, *args: Any) -> None:
        super().__init__(*args)
        self.fields["temperament"] = forms.ChoiceField(
            choices=temperament_choices(seat.tournament.game_name),
            initial=usual_temperament(seat),
            help_text="It makes the choices that your red lines leave open. This isn't saved.",
        )
        # Kept on a form that was sent, so that dusk gets a refusal and not another sparring.
        if has_a_position(seat) or "from_today" in self.data:
            self.fields["from_today"] = forms.BooleanField(
                label="Begin from today's position",
                required=False,
                initial=seat.tournament.night > 1,
                help_text="As you see it. Which bot plays which rival is drawn for each match.",
            )
        if agent := agent_for(seat):
            self.fields["against"] = _against(agent)


class PracticeForm(ServiceForm):
    game = game_field()

    def __init__(self, agents: Sequence[SavedAgent], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if agents:
            choices = [(agent.pk, agent.name) for agent in agents]
            self.fields["agent"] = forms.TypedChoiceField(choices=choices, coerce=int)
            self.fields["name"] = LineField(label="Another name for this table", required=False)
        else:
            self.fields["name"] = LineField(label="Your agent's name")
        self.fields["program"] = program_field()
