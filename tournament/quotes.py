"""What a table will cost in calls to its model, and how its cap is shared. In microdollars."""

from dataclasses import dataclass
from typing import Final

from agents.llm.prices import CENT, DOLLAR, Price
from agents.llm.probe import proving_requests
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN
from agents.llm.sizes import talkative_tokens, usual_tokens
from arena.game import AnyGame
from tournament.models import Tournament

HIGHEST_CAP: Final = 1_000_000 * DOLLAR

# In tokens. A move's prompt is measured, in agents/llm/sizes.py; these are guesses.
USUAL_REPLY: Final = 500
# In and out, for an answer, a folding and a planning.
USUAL_EXCHANGE: Final = (5_500, 500)
USUAL_EXCHANGES: Final = 12
USUAL_REHEARSALS: Final = 1
ALLOWED_EXCHANGES: Final = 100


@dataclass(frozen=True, slots=True)
class Quote:
    price: Price
    expected: int
    # Enough for a table at which everyone says all that they may. It is the usual cap.
    talkative: int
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


def usual_move(game: AnyGame, seats: int, provider: Provider, price: Price) -> int:
    return price.of(min(usual_tokens(game, seats), provider.prompt_tokens), USUAL_REPLY)


def largest_call(provider: Provider, price: Price) -> int:
    return price.most(provider.night_bytes, provider.reply_tokens)


def most_for_test_calls(game: AnyGame, provider: Provider, price: Price) -> int:
    requests = proving_requests(game, provider.reply_tokens)
    return sum(price.most_for(request) + price.most_for(request.roomier()) for request in requests)


def quote_for(table: Tournament, provider: Provider, price: Price, cap: int | None) -> Quote:
    game, options, coaches = table.game, table.game_options, table.coach_seats
    windows, own_moves = game.most_windows(options), most_moves(table)
    on_model = table.seat_count if table.house == Tournament.House.MODEL else coaches
    move, exchange = usual_move(game, table.seat_count, provider, price), price.of(*USUAL_EXCHANGE)
    # A call is let through only if its share has room for the most that it could cost, so each
    # share needs that much over what it is meant to buy.
    largest = largest_call(provider, price)
    twice_the_usual = 2 * usual_tokens(game, table.seat_count) * BYTES_PER_TOKEN
    ordinary = price.most(min(twice_the_usual, provider.night_bytes), provider.reply_tokens)

    loud = min(talkative_tokens(game, options, table.seat_count), provider.prompt_tokens)
    # Half of a move's part is always kept for it, and that half must pay for all the new talk.
    night = own_moves * 2 * price.of(loud, provider.reply_tokens) + largest
    chat = ALLOWED_EXCHANGES * exchange + 2 * price.most(provider.day_bytes, provider.reply_tokens)
    rehearsal = table.rehearsals and table.rehearsals * windows * 2 * move + ordinary
    fixed = most_for_test_calls(game, provider, price) + coaches * rehearsal
    shared = on_model * night + coaches * chat
    least_night = own_moves * 2 * move + ordinary
    least = fixed + (-(-shared * min(least_night, night) // night) if night else 0)
    worst_night = max(own_moves * 2 * largest, night)

    talkative = _in_cents(fixed + shared)
    cap = talkative if cap is None else cap
    left = max(cap - fixed, 0)
    moves = (
        windows * sum(game.field_sizes(options, table.seat_count)) * on_model // table.seat_count
    )
    rehearsing = min(table.rehearsals, USUAL_REHEARSALS) * windows * move
    return Quote(
        price=price,
        expected=moves * move + coaches * (USUAL_EXCHANGES * exchange + rehearsing),
        talkative=talkative,
        worst=_in_cents(fixed + on_model * worst_night + coaches * chat),
        least=_in_cents(least),
        cap=cap,
        night_share=night * left // shared if shared else 0,
        chat_share=chat * left // shared if shared else 0,
        rehearsal_share=rehearsal,
    )


def _in_cents(microdollars: int) -> int:
    """Rounded up, so that the figure shown can be typed back as the cap."""
    return -(-microdollars // CENT) * CENT
