"""The forms in a coach's corner."""

from collections.abc import Sequence
from typing import Any, Self

from django import forms

from agents.bots import BOTS
from agents.orders import LONGEST_PLAN
from arena.conditions import FieldSizes
from arena.red_lines import RedLineKinds
from tournament.coaching.red_lines import rivals_of
from tournament.tables.models import Seat, Tournament
from tournament.web.forms import LineField, ProseField, ServiceForm


def temperament_choices(game: str) -> list[tuple[str, str]]:
    return [(bot.name, f"{bot.name}: {bot.idea}") for bot in BOTS[game]]


def temperament_field(game: str) -> forms.ChoiceField:
    choices = temperament_choices(game)
    return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, initial=choices[0][0])


def thoughts_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="Show its thoughts in the replay",
        required=False,
        help_text="Only after the end. They can quote your orders. You can change your mind later.",
    )


class TemperamentForm(ServiceForm):
    def __init__(self, table: Tournament, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["temperament"] = temperament_field(table.game_name)


class MessageForm(ServiceForm):
    text = ProseField(
        label="Your message",
        # Preserved, so that a live update never takes away what is being typed.
        widget=forms.Textarea({"rows": 3, "hx-preserve": "true"}),
        help_text="Ctrl-Enter sends it.",
    )


class OrderForm(ServiceForm):
    text = ProseField(label="The order", widget=forms.Textarea({"rows": 6}))


class NewOrderForm(ServiceForm):
    text = ProseField(
        label="Write an order",
        widget=forms.Textarea({"rows": 2, "id": "new-order", "hx-preserve": "true"}),
    )


class PostMortemForm(ServiceForm):
    text = ProseField(
        label="Your message",
        widget=forms.Textarea({"rows": 3, "id": "question", "hx-preserve": "true"}),
    )


class PlanForm(ServiceForm):
    text = ProseField(
        label="The plan",
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text=f"Up to {LONGEST_PLAN} characters, with each point on a line of its own.",
    )


class RedLineForm(ServiceForm):
    """The choices are only offered: what can be drawn is for the service to say."""

    kind = LineField(label="Red line", widget=forms.Select)
    player = LineField(label="About", required=False, widget=forms.Select)
    who = LineField(label="Only one who", required=False, widget=forms.Select)
    moment = LineField(label="Only", required=False, widget=forms.Select)
    also = LineField(label="And only", required=False, widget=forms.Select)

    @classmethod
    def at(cls, seat: Seat, *args: Any) -> Self:
        table = seat.tournament
        return cls(table.game.red_lines, table.field_sizes, rivals_of(seat), *args)

    def __init__(
        self,
        offer: RedLineKinds,
        sizes: FieldSizes,
        rivals: Sequence[str],
        *args: Any,
        optional: bool = False,
    ) -> None:
        super().__init__(*args)
        self.fields["kind"].required = not optional
        self.can_name_a_rival = any(kind.about_one for kind in offer.kinds.values())
        of_rivals = offer.offered(sizes, of_a_rival=True) if self.can_name_a_rival else []
        of_moments = offer.offered(sizes, of_a_rival=False)
        choices = {
            "kind": [("", "(choose one)")] * optional
            + [(kind.name, kind.label) for kind in offer.kinds.values()],
            "player": [("", "everyone"), *((name, name) for name in rivals)],
            "who": [("", "(anyone)"), *of_rivals],
            "moment": [("", "(at any time)"), *of_moments],
            "also": [
                ("", "(nothing more)"),
                *((value, f"one who {words}") for value, words in of_rivals),
                *of_moments,
            ],
        }
        for name, offered in choices.items():
            self.fields[name].widget.choices = offered

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        when = [cleaned.pop(name, "") for name in ("who", "moment", "also")]
        return cleaned | {"when": when}


class SharingForm(ServiceForm):
    shares_thoughts = thoughts_field()
    shares_coaching = forms.BooleanField(
        label="Publish my chat, orders, plans and red lines",
        required=False,
        help_text="Only after the end.",
    )
