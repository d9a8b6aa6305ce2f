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


@dataclass(frozen=True, slots=True)
class Price:
    """Dollars for a million tokens, which is also microdollars for one."""

    input: Decimal
    cached_input: Decimal
    output: Decimal

    def __str__(self) -> str:
        return f"${plain(self.input)} in and ${plain(self.output)} out for a million tokens"

    def of(self, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> int:
        fresh = (input_tokens - cached_tokens) * self.input
        return ceil(fresh + cached_tokens * self.cached_input + output_tokens * self.output)

    def of_reading(self, reading: Reading) -> int:
        return self.of(reading.input_tokens, reading.output_tokens, reading.cached_tokens)

    def most(self, prompt_bytes: int, room: int) -> int:
        """What no call of this size can exceed, since no token is shorter than a byte."""
        return self.of(prompt_bytes + TEMPLATE_TOKENS, room)

    def most_for(self, request: Request) -> int:
        return self.most(request.size, request.room)


def plain(price: Decimal) -> str:
    """0.10, 3.00 or 0.075."""
    return f"{price:.2f}" if price == round(price, 2) else f"{price.normalize():f}"


def parse_price(typed: str) -> Decimal:
    """'0.10', '$0,075' or '3'. Raises ValueError with the cause."""
    figure = typed.strip().strip("$").strip()
    if re.fullmatch(r"[1-9]\d?,\d{3}", figure):
        raise ValueError(f"{figure} could mean two prices. Write it with a point, or with no mark.")
    if not re.fullmatch(r"\d{1,4}[.,]?|\d{0,4}[.,]\d{1,6}", figure):
        raise ValueError("Type the dollars that a million tokens cost, such as 0.10.")
    return Decimal(figure.replace(",", "."))
