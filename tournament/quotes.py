"""What a table will cost in calls to its model, and how its cap is shared. In microdollars."""

from dataclasses import dataclass
from typing import Final

from agents.llm.prices import CENT, DOLLAR, Price
from agents.llm.probe import PROBE
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN
from tournament.models import Tournament

HIGHEST_CAP: Final = 1_000_000 * DOLLAR

# Tokens in and out. A move's input is the average in benchmarks/prompts.py; the rest are guesses.
USUAL_MOVE: Final = (3_000, 500)
# An answer and a folding.
USUAL_EXCHANGE: Final = (4_500, 450)
USUAL_EXCHANGES: Final = 12
USUAL_REHEARSALS: Final = 1
ALLOWED_EXCHANGES: Final = 100


@dataclass(frozen=True, slots=True)
class Quote:
    price: Price
    expected: int
    # Every move needs the largest call there can be, and a retry too; all chat and rehearsals go.
    worst: int
    # The lowest cap that leaves the nights twice their expected cost.
    least: int
    cap: int
    night_share: int
    chat_share: int
    rehearsal_share: int


def most_moves(table: Tournament) -> int:
    """That one seat can make."""
    game, options = table.game, table.game_options
    return game.most_windows(options) * len(game.field_sizes(options, table.seat_count))


def largest_call(provider: Provider, price: Price) -> int:
    return price.most(provider.prompt_tokens * BYTES_PER_TOKEN, provider.reply_tokens)


def quote_for(table: Tournament, provider: Provider, price: Price, cap: int | None) -> Quote:
    game, options, coaches = table.game, table.game_options, table.coach_seats
    windows = game.most_windows(options)
    on_model = table.seat_count if table.house == Tournament.House.MODEL else coaches
    move, exchange = price.of(*USUAL_MOVE), price.of(*USUAL_EXCHANGE)
    largest = largest_call(provider, price)

    # A call is let through only if its share has room for the most that it could cost, so each
    # share needs that much over what it is meant to buy.
    night = most_moves(table) * 2 * largest
    chat = ALLOWED_EXCHANGES * exchange + 2 * largest
    rehearsal = table.rehearsals and table.rehearsals * windows * 2 * move + largest
    fixed = price.most(PROBE.size, provider.reply_tokens) + coaches * rehearsal
    shared = on_model * night + coaches * chat
    least_night = most_moves(table) * 2 * move + largest
    least = fixed + (-(-shared * min(least_night, night) // night) if night else 0)

    worst = _in_cents(fixed + shared)
    cap = worst if cap is None else cap
    left = max(cap - fixed, 0)
    moves = (
        windows * sum(game.field_sizes(options, table.seat_count)) * on_model // table.seat_count
    )
    rehearsing = min(table.rehearsals, USUAL_REHEARSALS) * windows * move
    return Quote(
        price=price,
        expected=moves * move + coaches * (USUAL_EXCHANGES * exchange + rehearsing),
        worst=worst,
        least=_in_cents(least),
        cap=cap,
        night_share=night * left // shared if shared else 0,
        chat_share=chat * left // shared if shared else 0,
        rehearsal_share=rehearsal,
    )


def _in_cents(microdollars: int) -> int:
    """Rounded up, so that the figure shown can be typed back as the cap."""
    return -(-microdollars // CENT) * CENT
