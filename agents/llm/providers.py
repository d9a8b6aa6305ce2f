"""Every provider and model that the operator has set up, by variables and by a file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Final, Self

from pydantic import Field, TypeAdapter, ValidationError

from agents.llm.provider import DEFAULT_MODEL, HOW_TO_ADD_A_MODEL, VARIABLES, BadSetting, Provider
from arena.text import excerpt

LONGEST_NAME: Final = 200
_PRICES: Final = {"input_price", "output_price"}
_PATIENCE: Final = TypeAdapter[float](Annotated[float, Field(ge=0, le=31_536_000)])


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
    patience: float = 120
    _listed: Mapping[str, Provider] = field(default_factory=dict)
    # By a provider's name, the settings for a model that it doesn't list.
    _unlisted: Mapping[str, Provider] = field(default_factory=dict)

    @classmethod
    def from_environment(cls, environ: Mapping[str, str]) -> Self:
        """Raises BadSetting."""
        environ = {name: value.strip() for name, value in environ.items() if value.strip()}
        given = {key: environ[name] for key, name in VARIABLES.items() if name in environ}
        unnamed = _from_variables(given)
        default = environ.get("NIGHTPACT_MODEL", "")
        listed, unlisted = {}, {}
        if path := environ.get("NIGHTPACT_PROVIDERS"):
            for name, table in tomllib.loads(Path(path).read_text(encoding="utf-8-sig")).items():
                models, shared = table.pop("models", {}), {"name": name}
                table.pop("kind", None)
                if variable := table.pop("key_variable", None):
                    shared["api_key"] = environ[variable]
                unlisted[name] = _priced(table | shared)
                for model, own in models.items():
                    listed[f"{model}@{name}"] = _priced(table | own | shared | {"model": model})
        if given.keys() & {"api_key", "base_url"}:
            default = default or DEFAULT_MODEL
            is_known = default == DEFAULT_MODEL or given.keys() >= _PRICES
            unlisted[""] = unnamed.model_copy(update={"price_is_known": False})
            if default.rpartition("@")[2] not in unlisted or "@" not in default:
                own = {"model": default, "price_is_known": is_known}
                listed[default] = unnamed.model_copy(update=own)
        default = default or next(iter(listed), "")
        models = tuple(dict.fromkeys([default, *listed])) if default else ()
        providers = cls(default, models, _patience(environ), listed, unlisted)
        if default:
            try:
                providers.find(default)
            except UnknownModel as error:
                raise BadSetting(f"NIGHTPACT_MODEL can't be used. {error}") from None
        return providers

    def __bool__(self) -> bool:
        return bool(self._unlisted)

    def find(self, name: str) -> Provider:
        """The settings for MODEL@PROVIDER, or for a model of the unnamed provider.

        Raises UnknownModel. A model that its provider doesn't list is found, with no known price.
        """
        if name in self._listed:
            return self._listed[name]
        model, at, provider = name.rpartition("@")
        if not (at and provider and provider in self._unlisted):
            model, provider = name, ""
        if not self:
            raise UnknownModel(f"There is no server for {excerpt(name)}. {HOW_TO_ADD_A_MODEL}")
        if provider not in self._unlisted or not model or len(name) > LONGEST_NAME:
            raise UnknownModel(
                f"No provider has a model named {excerpt(name)}. Name one as MODEL@PROVIDER:"
                f" {', '.join(self.models)}."
            )
        return self._unlisted[provider].model_copy(update={"model": model})


def _priced(settings: dict[str, Any]) -> Provider:
    return Provider(**settings, price_is_known=settings.keys() >= _PRICES)


def _from_variables(given: Mapping[str, str]) -> Provider:
    try:
        return Provider.model_validate(given)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        # An address may hold a password, so neither it nor the key is repeated.
        value = "not usable" if key in {"base_url", "api_key"} else excerpt(given[key])
        advice = Provider.model_fields[key].description
        raise BadSetting(f"{VARIABLES[key]} is {value}. Set it to {advice}.") from None


def _patience(environ: Mapping[str, str]) -> float:
    typed = environ.get("NIGHTPACT_OUTAGE_PATIENCE", str(Providers.patience))
    try:
        return _PATIENCE.validate_python(typed)
    except ValidationError:
        raise BadSetting(
            f"NIGHTPACT_OUTAGE_PATIENCE is {excerpt(typed)}. Set it to a number of seconds, 0 or"
            " more."
        ) from None
