from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone

from agents.llm.provider import HOW_TO_ADD_A_MODEL
from arena.games import DEFAULT_GAME, GAMES
from tournament.durations import spelled
from tournament.models import Pace, Tournament
from tournament.money import dollars
from tournament.services.organizing import CLASSIC_NIGHT, USUAL_DAY, USUAL_FEE_CENTS
from tournament.web.forms.base import ServiceForm
from tournament.web.forms.fields import DollarsField, LengthField, LineField


class StartField(forms.DateTimeField):
    # Day-first and month-first dates are left out: 01/02 could be either.
    input_formats = ("%Y/%m/%d %H:%M", "%d %B %Y %H:%M", "%d %b %Y %H:%M", "%B %d, %Y %H:%M")
    widget = forms.DateTimeInput({"type": "datetime-local"})
    default_error_messages = {"invalid": "Type the year first, as in 2030-01-31 19:00."}


class LaunchForm(ServiceForm):
    name = LineField(max_length=80)
    game = forms.ChoiceField(
        choices=[(game.name, game.title) for game in GAMES.values()],
        initial=DEFAULT_GAME,
        widget=forms.Select if len(GAMES) > 1 else forms.HiddenInput,
    )
    seats = forms.IntegerField(initial=GAMES[DEFAULT_GAME].usual_seats)
    fee_cents = DollarsField(
        label="Entry fee",
        initial=dollars(USUAL_FEE_CENTS),
        help_text="In play money. Every seat's fee goes into the pot.",
    )
    model = LineField(
        max_length=200,
        required=False,
        help_text="Every coach's agent plays on it. Leave it empty for a table of bots.",
    )
    house = forms.ChoiceField(
        label="Empty seats are filled by",
        choices=Tournament.House.choices,
        initial=Tournament.House.BOTS,
        help_text="The house pays its agents' fees, and keeps what they win.",
    )
    house_seats = forms.IntegerField(
        label="Seats kept for the house",
        initial=0,
        min_value=0,
        required=False,
        help_text="These are never offered to coaches.",
    )
    pace = forms.ChoiceField(
        choices=Pace.choices,
        initial=Pace.QUICK,
        help_text="Quick: a day ends once every coach is ready, and a night takes as long as the"
        " agents do. Classic: dusk and dawn come at set times.",
    )
    day_length = LengthField(
        required=False,
        help_text=f"Left empty, {spelled(USUAL_DAY[Pace.QUICK])} at the quick pace and"
        f" {spelled(USUAL_DAY[Pace.CLASSIC])} at the classic.",
    )
    night_length = LengthField(
        required=False, help_text=f"Classic pace only. Left empty, {spelled(CLASSIC_NIGHT)}."
    )
    starts_at = StartField(
        label="Start",
        required=False,
        help_text="Left empty, it starts when the coaches' seats are full, or when you say.",
    )
    time_zone = LineField(initial="UTC", required=False, help_text="Of the start.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.PROVIDER:
            self.fields["model"].initial = settings.PROVIDER.model
        else:
            self.fields[
                "model"
            ].help_text = (
                f"This site has no model server, so its agents are bots. {HOW_TO_ADD_A_MODEL}"
            )

    def full_clean(self) -> None:
        # Django then reads the start in that zone, and refuses a time that a clock change doubles.
        with timezone.override(_find_zone(self["time_zone"].value())):
            super().full_clean()

    def clean_time_zone(self) -> None:
        if _find_zone(self.cleaned_data["time_zone"]) is None:
            raise ValidationError("Name a time zone such as Europe/Paris or UTC.")

    def clean_house_seats(self) -> int:
        return self.cleaned_data["house_seats"] or 0

    def clean_starts_at(self) -> datetime | None:
        start: datetime | None = self.cleaned_data["starts_at"]
        if start and ":" not in self["starts_at"].value():
            raise ValidationError("Give the time of day too, as in 2030-01-31 19:00.")
        return start

    def clean(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "time_zone"}


def _find_zone(typed: str | None) -> ZoneInfo | None:
    name = _zone_names().get("_".join((typed or "").lower().split()) or "utc")
    return ZoneInfo(name) if name else None


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
