"""The prices that an organizer types at a launch: a small form for each chosen model."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.conf import settings

from agents.llm.prices import Price
from agents.llm.providers import UnknownModel
from tournament.web.forms import PriceField


class PriceForm(forms.Form):
    """It starts empty. Left empty, it means the price that the site has for the model."""

    use_required_attribute = False

    # So that figures stay with the model that they were typed for, when the choice changes.
    priced_model = forms.CharField(widget=forms.HiddenInput)
    input_price = PriceField(label="Input", required=False)
    output_price = PriceField(label="Output", required=False)
    cached_input_price = PriceField(
        label="Cache read", required=False, help_text="Usually less than input."
    )
    cache_write_price = PriceField(
        label="Cache write", required=False, help_text="Usually a little more."
    )

    def __init__(self, model: str, prefix: str, typed: Mapping[str, str] | None) -> None:
        own = {"priced_model": model}
        data = {_key(prefix, name): value for name, value in {**(typed or {}), **own}.items()}
        super().__init__(
            None if typed is None else data, prefix=prefix, initial=own, label_suffix=""
        )
        self.model = model
        # What was typed, once it is valid.
        self.price: Price | None = None
        try:
            provider = settings.PROVIDERS.find(model)
        except UnknownModel:
            # The launch refuses the name, and says why.
            self.usual, self.is_needed = None, False
        else:
            self.usual = provider.price if provider.price_is_known else None
            self.is_needed = self.usual is None

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        is_typed = any(field.data.strip() for field in self.visible_fields() if field.data)
        if self.is_needed or is_typed:
            for name in ("input_price", "output_price"):
                if name in data and data[name] is None:
                    self.add_error(name, "This model needs a price here, if only 0.")
            if not self.errors:
                sent, read = data["input_price"], data["cached_input_price"]
                read = sent if read is None else read
                self.price = Price(sent, read, data["output_price"], data["cache_write_price"])
                if read > sent:
                    self.add_error("cached_input_price", "This can't be above the input price.")
        return data


def price_forms(models: Sequence[str], posted: Mapping[str, str] | None) -> list[PriceForm]:
    """A form for each model, with the figures typed for it, even if its place has changed."""
    if posted is None:
        return [PriceForm(model, _prefix(place), None) for place, model in enumerate(models)]
    prefixes = {
        model: key.removesuffix("priced_model").removesuffix("-")
        for key, model in posted.items()
        if key.endswith("priced_model")
    }
    if models and not prefixes:
        # The post doesn't say which model its figures are for, so take them as the first's.
        prefixes[models[0]] = _prefix(0)
    typed = {
        model: {name: posted.get(_key(prefix, name), "") for name in PriceForm.base_fields}
        for model, prefix in prefixes.items()
    }
    return [
        PriceForm(model, _prefix(place), typed.get(model, {})) for place, model in enumerate(models)
    ]


def _prefix(place: int) -> str:
    return f"model{place + 1}" if place else ""


def _key(prefix: str, name: str) -> str:
    return f"{prefix}-{name}" if prefix else name
