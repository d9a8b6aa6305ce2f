"""Who plays, as `play` and `simulate` are told it."""

import re
import secrets
from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, Final, Self

from agents.bots import BOTS, find_bot
from agents.cast import NAMES, stock_persona
from agents.contract import Agent
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.meter import Meter
from agents.llm.prompts import shared_prompt
from agents.llm.provider import HOW_TO_ADD_A_MODEL, Provider
from arena.errors import BadSetup
from arena.game import Terms
from arena.games import DEFAULT_GAME, GAMES, find_game
from arena.text import listed
from tournament.management.base import whole_number
from tournament.names import admit_name

LLM: Final = "llm"
LARGEST_SEED: Final = 2**128


def add_lineup_arguments(parser: ArgumentParser) -> None:
    bots = "; ".join(f"{game}: {', '.join(bot.name for bot in BOTS[game])}" for game in GAMES)
    parser.add_argument(
        "game", nargs="?", default=DEFAULT_GAME, metavar="GAME", help=listed(GAMES, "or")
    )
    parser.add_argument(
        "--seed",
        type=whole_number(-LARGEST_SEED, LARGEST_SEED, "a whole number"),
        default=secrets.randbelow(10**9),
        metavar="N",
        help="the same seed and bots give the same play; random by default",
    )
    parser.add_argument(
        "--seats",
        type=_items,
        metavar="A,B,…",
        help=f"each a bot ({bots}), {LLM} or {LLM}:MODEL; a short list repeats",
    )
    parser.add_argument(
        "--names", type=_items, metavar="A,B,…", help="the players' names, and so their number"
    )


@dataclass(frozen=True)
class Lineup:
    terms: Terms
    # For each player, a bot's name or "llm:MODEL".
    seats: Mapping[str, str]
    provider: Provider | None

    @classmethod
    def from_arguments(cls, options: Mapping[str, Any], provider: Provider | None) -> Self:
        game = find_game(options["game"])
        wanted = options["seats"] or [bot.name for bot in BOTS[game.name]]
        count = len(options["names"] or ()) or max(game.usual_seats, len(wanted))
        game.read_options({}, count)
        if options["seats"] and len(wanted) > count:
            raise BadSetup(f"--seats has {len(wanted)} seats, but --names has {count} names.")

        names: list[str] = []
        for typed in options["names"] or NAMES[:count]:
            names.append(admit_name(typed, game, names))
        seats = islice(cycle([_seat(typed, game.name, provider) for typed in wanted]), count)
        return cls(Terms.agree(game, names), dict(zip(names, seats, strict=True)), provider)

    @property
    def uses_a_model(self) -> bool:
        return any(seat.startswith(f"{LLM}:") for seat in self.seats.values())

    @property
    def prompt(self) -> str:
        return shared_prompt(self.terms.rulebook) if self.uses_a_model else ""

    @property
    def patience(self) -> float:
        return self.provider.patience if self.provider else 0

    def agents(self, meter: Meter) -> dict[str, Agent]:
        agents: dict[str, Agent] = {}
        for number, (player, seat) in enumerate(self.seats.items()):
            kind, _, model = seat.partition(":")
            if kind == LLM and self.provider:
                agents[player] = ModelAgent(
                    Model(self.provider, model, meter), stock_persona(number)
                )
            else:
                agents[player] = find_bot(self.terms.game.name, seat)
        return agents


def _items(typed: str) -> list[str]:
    return [item.strip() for item in re.split("[,;]", typed) if item.strip()]


def _seat(typed: str, game: str, provider: Provider | None) -> str:
    kind, _, model = typed.partition(":")
    if kind.strip().lower() != LLM:
        try:
            return find_bot(game, typed).name
        except BadSetup as error:
            raise BadSetup(f"{error} For a model, use {LLM} or {LLM}:MODEL.") from None
    if provider is None:
        raise BadSetup(f"An {LLM} seat needs a model server. {HOW_TO_ADD_A_MODEL}")
    return f"{LLM}:{model.strip() or provider.model}"
