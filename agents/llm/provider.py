"""The model server, as the operator's environment describes it."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Final, Literal, Self

from pydantic import (
    AnyHttpUrl,
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
)

from agents.llm.prices import Price, parse_price
from agents.llm.request import BYTES_PER_TOKEN
from arena.text import excerpt

DEFAULT_MODEL: Final = "gpt-6-luna"
OPENAI: Final = "https://api.openai.com/v1"
HOW_TO_ADD_A_MODEL: Final = (
    "Set OPENAI_API_KEY, or set OPENAI_BASE_URL and NIGHTPACT_MODEL for a server of your own."
)
# Talk with a coach needs no more, whatever a night may take.
DAY_TOKENS: Final = 7_000
# OpenAI's models from GPT-5.6 on, whose cache matches only where a prompt is marked.
_CACHES_AT_MARKS: Final = re.compile(r"(?:openai/)?gpt-(?:5\.[6-9]|[6-9])(?![0-9])")
_PRICE: Final = "the dollars that a million tokens cost, such as 0.10"


class BadSetting(ValueError):
    pass


def _setting(variable: str, default: object, advice: str, **limits: Any) -> Any:
    return Field(default, alias=variable, description=advice, validate_default=True, **limits)


class Provider(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    base_url: AnyHttpUrl = _setting(
        "OPENAI_BASE_URL", OPENAI, "an address such as http://127.0.0.1:11434/v1"
    )
    # The SDK insists on a key, though a local server ignores it.
    api_key: SecretStr = _setting("OPENAI_API_KEY", "no-key", "the key alone, on one line")
    model: str = _setting("NIGHTPACT_MODEL", DEFAULT_MODEL, "a model's name", max_length=200)
    timeout: float = _setting(
        "NIGHTPACT_MODEL_TIMEOUT", 120, "a number of seconds above 0", gt=0, le=86_400
    )
    patience: float = _setting(
        "NIGHTPACT_OUTAGE_PATIENCE", 120, "a number of seconds, 0 or more", ge=0, le=31_536_000
    )
    concurrency: int = _setting(
        "NIGHTPACT_MODEL_CONCURRENCY", 32, "a whole number from 1 to 10000", ge=1, le=10_000
    )
    reply_format: Literal["json_schema", "json_object"] = _setting(
        "NIGHTPACT_REPLY_FORMAT", "json_schema", "json_schema or json_object"
    )
    reply_tokens: int = _setting(
        "NIGHTPACT_REPLY_TOKENS", 3_000, "a whole number from 100 to 100000", ge=100, le=100_000
    )
    reply_tokens_field: Literal["max_completion_tokens", "max_tokens"] = _setting(
        "NIGHTPACT_REPLY_TOKENS_FIELD",
        "max_completion_tokens",
        "max_completion_tokens or max_tokens",
    )
    prompt_tokens: int = _setting(
        "NIGHTPACT_PROMPT_TOKENS", 120_000, "a whole number, 4000 or more", ge=4_000, le=1_000_000
    )
    cache_marks: bool | None = _setting("NIGHTPACT_CACHE_MARKS", None, "on or off")
    reasoning: Literal["none", "minimal", "low", "medium", "high", "xhigh"] | None = _setting(
        "NIGHTPACT_REASONING", None, "none, minimal, low, medium, high or xhigh"
    )

    # Dollars for a million tokens. Unless they are set, they are the default model's.
    input_price: Decimal = _setting("NIGHTPACT_INPUT_PRICE", "0.10", _PRICE)
    output_price: Decimal = _setting("NIGHTPACT_OUTPUT_PRICE", "0.50", _PRICE)

    @field_validator("input_price", "output_price", mode="before")
    @classmethod
    def _as_typed(cls, value: str) -> Decimal:
        return parse_price(value)

    @field_validator("reply_format", "reply_tokens_field", "reasoning", mode="before")
    @classmethod
    def _any_case(cls, value: str | None) -> str | None:
        return value and value.lower()

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr) -> SecretStr:
        if not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
            raise ValueError("not plain text")
        return key

    @classmethod
    def from_environment(cls, environ: Mapping[str, str]) -> Self | None:
        """None if no server is named. A setting that is wrong raises BadSetting either way."""
        advice = {field.alias: field.description for field in cls.model_fields.values()}
        given = {name: value.strip() for name, value in environ.items() if name in advice}
        given = {name: value for name, value in given.items() if value}
        try:
            provider = cls.model_validate(given)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            # An address may hold a password, so neither it nor the key is repeated.
            value = "not usable" if name.startswith("OPENAI") else excerpt(given[name])
            raise BadSetting(f"{name} is {value}. Set it to {advice[name]}.") from None
        if given.keys() & {"OPENAI_API_KEY", "OPENAI_BASE_URL"}:
            return provider
        if "NIGHTPACT_MODEL" in given:
            raise BadSetting(
                "NIGHTPACT_MODEL is set but no server is. Set OPENAI_API_KEY or OPENAI_BASE_URL."
            )
        return None

    @property
    def price(self) -> Price:
        return Price(self.input_price, self.input_price, self.output_price)

    @property
    def price_is_a_guess(self) -> bool:
        prices = {"input_price", "output_price"}
        return self.model != DEFAULT_MODEL and not prices <= self.model_fields_set

    @property
    def night_bytes(self) -> int:
        return self.prompt_tokens * BYTES_PER_TOKEN

    @property
    def day_bytes(self) -> int:
        return min(self.prompt_tokens, DAY_TOKENS) * BYTES_PER_TOKEN

    @property
    def may_cut_silently(self) -> bool:
        # OpenAI refuses a prompt that is too long.
        return str(self.base_url).rstrip("/") != OPENAI

    def marks_cache_for(self, model: str) -> bool:
        return bool(_CACHES_AT_MARKS.match(model)) if self.cache_marks is None else self.cache_marks

    def reasoning_for(self, model: str) -> str | None:
        # Left alone, the default model reasons at length, and bills for it.
        return self.reasoning or ("low" if model == DEFAULT_MODEL else None)
