"""The launch form: a field for each of the launch's terms, and for each rule of the game."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Final, cast

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils import timezone
from pydantic import ValidationError as BadOptions

from agents.llm.prices import plain
from agents.llm.provider import HOW_TO_ADD_A_MODEL
from arena.game import AnyGame
from arena.text import one_line
from nightpact.formats.rule_options import RuleOption, rule_options
from tournament.clubs.models import Club
from tournament.common.time_zones import UNKNOWN_ZONE, find_zone
from tournament.launching.presets import Preset
from tournament.launching.price_forms import PriceForm, price_forms
from tournament.tables.launch_terms import LONGEST_MODEL_NAME, TERMS
from tournament.tables.term_fields import Section
from tournament.web.forms import LineField, ServiceForm

# The prefix of the hidden fields that remember the rules typed for another game.
KEPT: Final = "kept-"
# Fields come in the order of the terms, except that each of these follows the one named.
PLACED_AFTER: Final = {
    "payment_method": "fee_cents",
    "open_to_all": "how_to_pay",
    "other_model": "model",
    "house_models": "other_model",
    "time_zone": "starts_at",
}
SECTION_OF: Final = {one.name: one.term.section for one in TERMS} | {"time_zone": Section.CLOCK}


class LaunchForm(ServiceForm):
    # A browser can't point at a missing field inside a closed section, so the server does.
    use_required_attribute = False

    # These two are not terms: they change how `model` and `starts_at` are read.
    other_model = LineField(
        label="A model that isn't listed",
        max_length=LONGEST_MODEL_NAME,
        required=False,
        help_text="For the coaches, in place of the one above. You will be asked for its price.",
    )
    time_zone = LineField(initial="UTC", required=False, help_text="Of the start.")

    def __init__(self, game: AnyGame, preset: Preset, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.game, self.preset = game, preset
        self._add_terms()
        self.initial.update(pace=preset.pace, day_length=preset.day_length)
        kept = "all but one" if preset.is_solo else "one for each of the house's models"
        self.fields["house_seats"].help_text += f" Left empty, {kept}."
        self.fields["seats"].initial = game.usual_seats
        self.fields["seats"].help_text = f"{game.seat_range}."
        # Prefixed, since a game may call an option anything.
        self.rules = {f"rule_{option.name}": option for option in rule_options(game.options_type)}
        self.fields |= {name: _rule_field(option) for name, option in self.rules.items()}
        self._offer_models()
        self.prices: list[PriceForm] = price_forms(self._chosen(), self.data or None)

    def offer_clubs(self, clubs: Iterable[Club]) -> None:
        if choices := [(club.pk, club.name) for club in clubs]:
            self.fields["club"].widget.choices = [("", "None"), *choices]
        else:
            del self.fields["club"]

    def _add_terms(self) -> None:
        terms = {one.name: field for one in TERMS if (field := one.form_field())}
        self.fields |= terms
        order = [name for name in terms if name not in PLACED_AFTER]
        for name, previous in PLACED_AFTER.items():
            order.insert(order.index(previous) + 1, name)
        self.order_fields(order)

    def _offer_models(self) -> None:
        providers, model = settings.PROVIDERS, self.fields["model"]
        listed = [(name, _offer(name)) for name in providers.models]
        model.initial = providers.default
        model.widget.choices = [*listed, ("", "None: the agents are bots")]
        if (sent := self.data.get("model")) and sent not in providers.models:
            # Keep an unlisted model selected when the form is shown again.
            model.widget.choices = [(sent, sent), *model.widget.choices]
        cast(forms.ChoiceField, self.fields["house_models"]).choices = listed
        if not providers:
            model.help_text = f"This site has no model server. {HOW_TO_ADD_A_MODEL}"
            del self.fields["other_model"], self.fields["house_models"], self.fields["cap"]

    def _chosen(self) -> list[str]:
        """The chosen models, the coaches' first. Read from raw data: nothing is cleaned yet."""
        if not settings.PROVIDERS:
            return []
        own = one_line(self["other_model"].value() or "") or one_line(self["model"].value() or "")
        house = [name for name in self["house_models"].value() or () if name]
        return list(dict.fromkeys([own, *house] if own else house))

    def sections(self) -> list[tuple[str, str, list[forms.BoundField]]]:
        """Each panel's title, hint and fields."""
        panels = []
        if self.rules:
            hint = ", ".join(option.label.lower() for option in list(self.rules.values())[:3])
            panels.append((f"The rules of {self.game.title}", hint, [self[n] for n in self.rules]))
        for section in Section:
            title, hint = section.value
            panels.append((title, hint, [f for f in self if SECTION_OF.get(f.name) is section]))
        return panels

    def kept(self) -> dict[str, str]:
        return {name: typed for name, typed in self.data.items() if name.startswith(KEPT)}

    def forget_errors(self) -> None:
        """For a form that is still being filled in."""
        for form in (self, *self.prices):
            form.errors.clear()

    def full_clean(self) -> None:
        # Django then reads the start in that zone, and refuses a time that a clock change doubles.
        with timezone.override(find_zone(self["time_zone"].value() or "UTC")):
            super().full_clean()

    def clean_time_zone(self) -> None:
        if find_zone(self.cleaned_data["time_zone"] or "UTC") is None:
            raise ValidationError(UNKNOWN_ZONE)

    def clean_house_seats(self) -> int:
        kept: int | None = self.cleaned_data["house_seats"]
        if kept is not None:
            return kept
        usual = self.preset.house_seats(self.cleaned_data.get("seats", 1))
        return usual or len(self.cleaned_data.get("house_models", ()))

    def clean_starts_at(self) -> datetime | None:
        start: datetime | None = self.cleaned_data["starts_at"]
        if start and ":" not in self["starts_at"].value():
            raise ValidationError("Give the time of day too, as in 2030-01-31 19:00.")
        return start

    def clean(self) -> dict[str, Any]:
        """The arguments of `LaunchTerms`."""
        data = self.cleaned_data
        data["model"] = data.pop("other_model", "") or data.get("model", "")
        if not all(form.is_valid() for form in self.prices):
            self.add_error(None, "See the marked prices.")
        prices = {form.model: form.price for form in self.prices if form.price}
        data["price"], data["house_prices"] = prices.pop(data["model"], None), prices
        data.pop("time_zone", None)
        data["game"], data["options"] = self.game.name, self._options()
        for one in TERMS:
            if not one.is_required and data.get(one.name) in (None, ""):
                # Left out, it takes its default.
                data.pop(one.name, None)
        return data

    def _options(self) -> dict[str, object]:
        typed = ((option, self.cleaned_data.pop(name, "")) for name, option in self.rules.items())
        options = {option.name: option.read(value) for option, value in typed if value != ""}
        try:
            self.game.options_type.model_validate(options)
        except BadOptions as error:
            for complaint in error.errors():
                field = f"rule_{complaint['loc'][0]}" if complaint["loc"] else None
                self.add_error(field, complaint["msg"].removeprefix("Value error, ") + ".")
        return options


def carried_over(posted: QueryDict, was: LaunchForm, game: AnyGame, preset: Preset) -> QueryDict:
    """The posted data, adapted to another game or preset. `was` is the blank form it came from.

    What the organizer changed is kept, and what they left alone takes the new default.
    """
    data, blank = posted.copy(), LaunchForm(game, preset)
    for name in ("day_length", "seats"):
        if data.get(name, "").strip() == str(was[name].initial):
            data[name] = str(blank[name].initial)
    if preset != was.preset:
        data["pace"] = preset.pace
    if game != was.game:
        # Two games may have a rule of the same name, so remember each under its game's name.
        for name in was.rules:
            data[f"{KEPT}{was.game.name}-{name}"] = posted.get(name, "")
            data.pop(name, None)
        for name in blank.rules:
            kept = data.pop(f"{KEPT}{game.name}-{name}", [blank[name].initial])
            data[name] = str(kept[-1])
    return data


def _offer(name: str) -> str:
    provider = settings.PROVIDERS.find(name)
    price = f"${plain(provider.price.input)} / ${plain(provider.price.output)}"
    known = price if provider.price_is_known else "no price yet"
    return f"{name} ({known}, {provider.prompt_tokens:,} tokens)"


def _rule_field(option: RuleOption) -> forms.Field:
    label, words = option.label, option.description
    if option.is_switch:
        return forms.BooleanField(
            label=label, initial=option.default, required=False, help_text=words
        )
    return LineField(
        label=label, initial=option.usual, max_length=200, required=False, help_text=words
    )
