"""How many tokens a move takes, and so what it costs. Quotes are made from these."""

import json
from functools import cache
from pathlib import Path
from typing import Final

from agents.llm.prices import Price
from agents.llm.provider import Provider
from agents.llm.request import BYTES_PER_TOKEN, size
from arena.game import AnyGame
from arena.options import Options
from arena.talk import LONGEST_MESSAGE, MOST_MESSAGES

# For each game, by seats. `python -m benchmarks.prompts --store` writes it.
MEASURED: Final = Path(__file__).with_name("sizes.json")
# In tokens. This one is a guess.
USUAL_REPLY: Final = 500
# For a game that hasn't been measured, from those that have.
BESIDE_THE_RULES: Final = 2_000
FOR_EACH_SEAT: Final = 150


def usual_tokens(game: AnyGame, seats: int) -> int:
    """A prompt's tokens with talk like a capable model's, interpolated between measured tables."""
    if (sizes := _measured().get(game.name)) is None:
        rules = size(game.rulebook(game.read_options({}, game.usual_seats), game.usual_seats))
        return rules // BYTES_PER_TOKEN + BESIDE_THE_RULES + FOR_EACH_SEAT * seats
    below, above = max(n for n in sizes if n <= seats), min(n for n in sizes if n >= seats)
    return sizes[below] + (sizes[above] - sizes[below]) * (seats - below) // max(above - below, 1)


def talkative_tokens(game: AnyGame, options: Options, seats: int) -> int:
    """A prompt's tokens if everyone says the most in every window, at a token a character."""
    one_window = seats * MOST_MESSAGES * LONGEST_MESSAGE
    # On average a prompt holds half of its night's talk, and never less than the new talk.
    so_far = one_window * (game.most_windows(options) - 1) // 2
    return usual_tokens(game, seats) + max(so_far, one_window)


def usual_move(game: AnyGame, seats: int, provider: Provider, price: Price) -> int:
    return price.of(min(usual_tokens(game, seats), provider.prompt_tokens), USUAL_REPLY)


def largest_call(provider: Provider, price: Price) -> int:
    return price.most(provider.night_bytes, provider.reply_tokens)


@cache
def _measured() -> dict[str, dict[int, int]]:
    stored = json.loads(MEASURED.read_text())
    return {game: {int(seats): size for seats, size in by.items()} for game, by in stored.items()}
