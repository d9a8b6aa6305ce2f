"""Every provider and model that the operator has set up, by variables and by a file."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Final, Self

from pydantic import ValidationError, field_validator
from pydantic_settings import SettingsConfigDict

from agents.environment import BadSetting, Environment, explained, stripped, variable
from agents.llm.presets import KINDS, Settings, kind_at, merged, preset_for
from agents.llm.provider import (
    DEFAULT_MODEL,
    HOW_TO_ADD_A_MODEL,
    LONGEST_NAME,
    SMALLEST_PROMPT,
    VARIABLES,
    Provider,
    ProviderVariables,
    table_of,
)
from agents.llm.provider_file import Listing, read_providers
from arena.text import excerpt, unambiguous, ungrouped

_PRICES: Final = {"input_price", "output_price"}
_PATIENCE: Final = 120


class ModelVariables(Environment, ProviderVariables):
    """Every environment variable that concerns models."""

    # pydantic merges the two bases' settings, and mypy needs to be told their type.
    model_config = SettingsConfigDict()

    model: str = variable("NIGHTPACT_MODEL")
    providers_file: str = variable("NIGHTPACT_PROVIDERS")
    patience: float = variable(
        "NIGHTPACT_OUTAGE_PATIENCE",
        str(_PATIENCE),
        "a number of seconds, 0 or more",
        ge=0,
        le=31_536_000,
    )

    @field_validator("patience", mode="before")
    @classmethod
    def _grouped_or_not(cls, typed: str) -> str:
        return ungrouped(unambiguous(typed))


class UnknownModel(BadSetting):
    """No provider serves a model of this name."""


@dataclass(frozen=True)
class Providers:
    """False if there is no provider at all."""

    # The name of the model that plays unless another is named, or "" if there is none.
    default: str = ""
    # The operator's list, the default first. `find` takes each of these names.
    models: tuple[str, ...] = ()
    # Seconds of failed calls before a table pauses, or a command gives up.
    patience: float = _PATIENCE
    # By a provider's name, which is "" for the one that the variables describe.
    _listings: Mapping[str, Listing] = field(default_factory=dict)

    @classmethod
    def from_environment(cls, environ: Mapping[str, str] = os.environ) -> Self:
        """Raises BadSetting."""
        variables = ModelVariables.read(environ)
        listings = _from_file(variables.providers_file, stripped(environ))
        default = variables.model
        if (settings := _from_variables(variables, listings)) is not None:
            default = default or DEFAULT_MODEL
            is_in_the_file = _split(default, listings)[1]
            listings[""] = Listing(settings, {} if is_in_the_file else {default: {}})
        found = cls(_listings=listings)
        listed = [
            found.find(f"{model}@{name}").full_name
            for name, listing in listings.items()
            for model in listing.models
            if name
        ]
        try:
            first = [found.find(default).full_name] if default else []
        except UnknownModel as error:
            raise BadSetting(f"NIGHTPACT_MODEL can't be used. {error}") from None
        models = tuple(dict.fromkeys([*first, *listed]))
        return cls(models[0] if models else "", models, variables.patience, listings)

    def __bool__(self) -> bool:
        return bool(self._listings)

    @property
    def limits(self) -> dict[str, int]:
        """By a provider's name, its limit on calls at once."""
        return {name: _resolved(name, own, "").concurrency for name, own in self._listings.items()}

    @property
    def names(self) -> list[str]:
        """Of the providers in the file."""
        return [name for name in self._listings if name]

    def find(self, name: str) -> Provider:
        """The settings for MODEL@PROVIDER, or for a model of the unnamed provider.

        Raises UnknownModel. A model that its provider doesn't list is found too.
        """
        if not self:
            raise UnknownModel(f"There is no server for {excerpt(name)}. {HOW_TO_ADD_A_MODEL}")
        model, provider = _split(name, self._listings)
        if provider not in self._listings or not model or len(name) > LONGEST_NAME:
            names = self.models or [f"MODEL@{known}" for known in self._listings if known]
            raise UnknownModel(
                f"No provider has a model named {excerpt(name)}. Name one as MODEL@PROVIDER:"
                f" {', '.join(names)}."
            )
        listing = self._listings[provider]
        if provider:
            model = _as_listed(model, listing.models) or model
        return _resolved(provider, listing, model)


def _split(name: str, providers: Iterable[str]) -> tuple[str, str]:
    """A model's own name may have an @ in it."""
    model, at, typed = name.rpartition("@")
    provider = _as_listed(typed.strip(), providers) if at else ""
    return (model.strip(), provider) if provider else (name, "")


def _as_listed(typed: str, names: Iterable[str]) -> str:
    alike = [name for name in names if name.casefold() == typed.casefold()]
    return typed if typed in alike else next(iter(alike), "")


def _from_file(path: str, environ: Mapping[str, str]) -> dict[str, Listing]:
    if not path:
        return {}
    try:
        listings = read_providers(path, environ)
        for name, listing in listings.items():
            for model in ("", *listing.models):
                _resolved(name, listing, model)
    except BadSetting as error:
        raise BadSetting(f"NIGHTPACT_PROVIDERS names {excerpt(path, 200)}. {error}") from None
    return listings


def _from_variables(variables: ModelVariables, named: Mapping[str, Listing]) -> Settings | None:
    """None unless they describe a provider. They are checked either way."""
    settings = {
        key: value
        for key, value in variables
        if key in VARIABLES and key in variables.model_fields_set
    }
    address = _resolved("", Listing(settings, {}), "").base_url
    if settings.keys() & {"base_url", "kind"}:
        return settings
    # A key that the file gives to another server must not go to OpenAI by default.
    is_anothers = any(
        listing.settings.get("key_variable") == VARIABLES["api_key"]
        and _resolved(name, listing, "").base_url.host != address.host
        for name, listing in named.items()
    )
    return settings if "api_key" in settings and not is_anothers else None


def _resolved(name: str, listing: Listing, model: str) -> Provider:
    """The presets, then the provider's settings, then the model's. Raises BadSetting."""
    own = listing.models.get(model, {})
    given = merged(listing.settings, own)

    def place(key: str) -> str:
        table = table_of(name, model if key in own else "")
        return f"{key} under {table}" if name else VARIABLES[key]

    try:
        bare = Provider(**given)
    except ValidationError as error:
        places = {key: place(key) for key in given}
        if name:
            places["api_key"] = given.get("key_variable", "")
        raise explained(error, Provider, given, places) from None

    kind = bare.kind if "kind" in given else kind_at(bare.base_url)
    if "base_url" not in given.keys() | KINDS[kind].keys() or (
        name and not given.keys() & {"base_url", "kind"}
    ):
        raise BadSetting(f"{place('base_url')} is missing. Set it to the server's address.")
    settings = merged(preset_for(kind, model), given)
    if name and model and len(missing := _PRICES - settings.keys()) == 1:
        raise BadSetting(f"{table_of(name, model)} has one price. Set {missing.pop()} too.")

    has_price = settings.keys() >= _PRICES
    # The variables give the price of NIGHTPACT_MODEL, which another model only borrows.
    is_borrowed = not name and model not in listing.models and bool(given.keys() & _PRICES)
    provider = Provider(
        **settings | {"kind": kind},
        name=name,
        model=model,
        own_keys=frozenset(own),
        price_is_known=has_price and not is_borrowed,
        price_is_borrowed=has_price and is_borrowed,
    )
    if provider.prompt_tokens < SMALLEST_PROMPT:
        raise BadSetting(
            f"{place('context')} is {provider.context}, which is too small for a prompt and a reply"
            f" of {provider.reply_tokens} tokens. Set it, and the server's, to at least"
            f" {provider.smallest_context}."
        )
    return provider
