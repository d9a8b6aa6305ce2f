"""What calls cost. Every cost is in whole microdollars: millionths of a dollar."""

import re
from dataclasses import dataclass
from decimal import Decimal
from math import ceil
from typing import Final

from agents.llm.meter import Reading
from agents.llm.request import Request

DOLLAR: Final = 1_000_000
CENT: Final = DOLLAR // 100
# What a server's chat template may add to a prompt.
TEMPLATE_TOKENS: Final = 200
# What OpenAI adds to the input price of a token that it writes to its cache.
WRITE_SURCHARGE: Final = Decimal("0.25")


@dataclass(frozen=True, slots=True)
class Price:
    """Dollars for a million tokens, which is also microdollars for one."""

    input: Decimal
    cached_input: Decimal
    output: Decimal
    # For a token that is written to the cache, in place of `input`. None if it isn't given.
    cache_write: Decimal | None = None

    def __str__(self) -> str:
        return f"${plain(self.input)} in and ${plain(self.output)} out for a million tokens"

    @property
    def written_input(self) -> Decimal:
        """What a token that is written to the cache is counted at."""
        return self.input * (1 + WRITE_SURCHARGE) if self.cache_write is None else self.cache_write

    @property
    def dearest_input(self) -> Decimal:
        return max(self.input, self.cached_input, self.written_input)

    def of(self, input_tokens: int, output_tokens: int, cached: int = 0, written: int = 0) -> int:
        fresh = (input_tokens - cached - written) * self.input + written * self.written_input
        return ceil(fresh + cached * self.cached_input + output_tokens * self.output)

    def of_reading(self, used: Reading) -> int:
        """A call that never came back may be billed for all that it could have used."""
        if used.lost:
            return self.most_for(used.request)
        return self.of(
            used.input_tokens, used.output_tokens, used.cached_tokens, used.written_tokens
        )

    def most(self, prompt_bytes: int, room: int) -> int:
        """The most that a call of this size can cost, since no token is shorter than a byte."""
        return ceil((prompt_bytes + TEMPLATE_TOKENS) * self.dearest_input + room * self.output)

    def bytes_for(self, microdollars: int) -> int:
        """The bytes of prompt that add at least this much to `most`. Input must not be free."""
        return ceil(microdollars / self.dearest_input)

    def most_for(self, request: Request) -> int:
        return self.most(request.size, request.room)


def plain(price: Decimal) -> str:
    """A price with at least two decimals: 0.10, 3.00 or 0.075."""
    return f"{price:.2f}" if price == round(price, 2) else f"{price.normalize():f}"


def parse_price(typed: str) -> Decimal:
    """'0.10', '$0,075' or '3'. Raises ValueError with the cause."""
    figure = typed.strip().strip("$").strip()
    if re.fullmatch(r"[1-9]\d?,\d{3}", figure):
        raise ValueError(f"{figure} could mean two prices. Write it with a point, or with no mark.")
    if not re.fullmatch(r"\d{1,4}[.,]?|\d{0,4}[.,]\d{1,6}", figure):
        raise ValueError("Type the dollars that a million tokens cost, such as 0.10.")
    return Decimal(figure.replace(",", "."))
