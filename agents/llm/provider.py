"""How one model is called: its server, its limits and its price. docs/providers.md lists them."""

import re
from decimal import Decimal
from typing import Any, Final, Literal

from pydantic import AnyHttpUrl, BaseModel, ConfigDict, Field, SecretStr, field_validator

from agents.llm.prices import Price, parse_price
from agents.llm.request import BYTES_PER_TOKEN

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

# For each setting that has one, the variable that sets it for the unnamed provider.
VARIABLES: Final = {
    "base_url": "OPENAI_BASE_URL",
    "api_key": "OPENAI_API_KEY",
    "timeout": "NIGHTPACT_MODEL_TIMEOUT",
    "concurrency": "NIGHTPACT_MODEL_CONCURRENCY",
    "reply_format": "NIGHTPACT_REPLY_FORMAT",
    "reply_tokens": "NIGHTPACT_REPLY_TOKENS",
    "reply_tokens_field": "NIGHTPACT_REPLY_TOKENS_FIELD",
    "prompt_tokens": "NIGHTPACT_PROMPT_TOKENS",
    "cache_marks": "NIGHTPACT_CACHE_MARKS",
    "reasoning": "NIGHTPACT_REASONING",
    "input_price": "NIGHTPACT_INPUT_PRICE",
    "output_price": "NIGHTPACT_OUTPUT_PRICE",
    "cached_input_price": "NIGHTPACT_CACHED_INPUT_PRICE",
    "cache_write_price": "NIGHTPACT_CACHE_WRITE_PRICE",
}


class BadSetting(ValueError):
    pass


def _setting(default: object, advice: str, **limits: Any) -> Any:
    return Field(default, description=advice, validate_default=True, **limits)


class Provider(BaseModel):
    """The settings as resolved for one model. `Providers.find` makes them."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")

    # The provider's name in the file, or "" for the one that OPENAI_BASE_URL describes.
    name: str = ""
    # What the server calls the model.
    model: str = DEFAULT_MODEL
    base_url: AnyHttpUrl = _setting(OPENAI, "an address such as http://127.0.0.1:11434/v1")
    # The SDK insists on a key, though a local server ignores it.
    api_key: SecretStr = _setting("no-key", "the key alone, on one line")
    timeout: float = _setting(120, "a number of seconds above 0", gt=0, le=86_400)
    # Shared by all the models of the provider.
    concurrency: int = _setting(32, "a whole number from 1 to 10000", ge=1, le=10_000)
    reply_format: Literal["json_schema", "json_object", "none"] = _setting(
        "json_schema", "json_schema, json_object or none"
    )
    reply_tokens: int = _setting(3_000, "a whole number from 100 to 100000", ge=100, le=100_000)
    reply_tokens_field: Literal["max_completion_tokens", "max_tokens"] = _setting(
        "max_completion_tokens", "max_completion_tokens or max_tokens"
    )
    prompt_tokens: int = _setting(120_000, "a whole number, 4000 or more", ge=4_000, le=1_000_000)
    cache_marks: bool | None = _setting(None, "on or off")
    reasoning: Literal["none", "minimal", "low", "medium", "high", "xhigh"] | None = _setting(
        None, "none, minimal, low, medium, high or xhigh"
    )

    # Dollars for a million tokens. Unless they are set, they are the default model's.
    input_price: Decimal = _setting("0.10", _PRICE)
    output_price: Decimal = _setting("0.50", _PRICE)
    cached_input_price: Decimal | None = _setting(None, _PRICE)
    cache_write_price: Decimal | None = _setting(None, _PRICE)
    # Otherwise the prices above are only a guess.
    price_is_known: bool = True

    @field_validator(
        "input_price", "output_price", "cached_input_price", "cache_write_price", mode="before"
    )
    @classmethod
    def _as_typed(cls, value: object) -> Decimal | None:
        return None if value is None else parse_price(str(value))

    @field_validator("reply_format", "reply_tokens_field", "reasoning", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr) -> SecretStr:
        if not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
            raise ValueError("not plain text")
        return key

    @property
    def full_name(self) -> str:
        """The model's name in seats, tables and records."""
        return f"{self.model}@{self.name}" if self.name else self.model

    @property
    def price(self) -> Price:
        cached = self.input_price if self.cached_input_price is None else self.cached_input_price
        return Price(self.input_price, cached, self.output_price, self.cache_write_price)

    @property
    def price_is_a_guess(self) -> bool:
        return not self.price_is_known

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

    def setting(self, key: str) -> str:
        """Where the operator changes this setting, for a message: a variable, or in the file."""
        if not self.name:
            return VARIABLES[key]
        key = "key_variable" if key == "api_key" else key
        return f"{key} under [{self.name}] in the providers file"
