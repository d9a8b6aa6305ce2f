"""Reading a command line: the parser, the types of arguments, and those that make a lineup."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path
from textwrap import fill
from typing import Final, NoReturn

from agents.bots import BOTS, LAB_BOTS
from agents.llm.prices import CENT
from agents.llm.providers import Providers
from arena.errors import BadSetup
from arena.game import AnyGame
from arena.games import DEFAULT_GAME, GAMES, find_game
from arena.text import listed, ungrouped
from nightpact.formats.dollars import parse_cents
from nightpact.matches.lineup import Lineup, items
from nightpact.matches.lineup_file import LLM, read_lineup
from nightpact.terminal.failures import refuse_arguments
from nightpact.terminal.rule_flags import add_rule_flags, rules_given, rules_help

LARGEST_SEED: Final = 2**128


class Parser(ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        # A command's own flag wins over a game's option of the same name, which is added first.
        super().__init__(
            f"nightpact {command}",
            description=description,
            allow_abbrev=False,
            conflict_handler="resolve",
        )

    def error(self, message: str) -> NoReturn:
        refuse_arguments(self.prog, message)


def whole_number(least: int, most: int, wanted: str = "") -> Callable[[str], int]:
    wanted = wanted or f"a whole number from {least:,} to {most:,}"

    def read(typed: str) -> int:
        try:
            if least <= (number := int(ungrouped(typed))) <= most:
                return number
        except ValueError:
            pass
        raise ArgumentTypeError(f"give {wanted}, not {typed!r}")

    return read


def microdollars(typed: str) -> int:
    """An amount that is typed in dollars and cents."""
    try:
        return parse_cents(typed) * CENT
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def file_path(typed: str) -> Path:
    # A shell leaves the tilde in --out=~/all.jsonl alone.
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def add_trace_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trace", type=file_path, metavar="FILE", help="keep every call to a model, one to a line"
    )


def add_lineup_arguments(parser: ArgumentParser) -> None:
    add_rule_flags(parser, (game.options_type for game in GAMES.values()))
    parser.add_argument(
        "game", nargs="?", default=DEFAULT_GAME, metavar="GAME", help=listed(GAMES, "or")
    )
    parser.add_argument(
        "--seed",
        type=whole_number(-LARGEST_SEED, LARGEST_SEED, "a whole number"),
        metavar="N",
        help="the same seed and bots give the same play; random by default",
    )
    seats = parser.add_mutually_exclusive_group()
    seats.add_argument(
        "--seats",
        type=items,
        default=(),
        metavar="A,B,…",
        help=f"each one of the game's bots, {LLM}, {LLM}:MODEL, {LLM}:MODEL@PROVIDER, or the"
        " import path of a bot of your own; a short list repeats",
    )
    seats.add_argument(
        "--lineup",
        type=file_path,
        metavar="FILE",
        help="a TOML file of seats, with their personas, orders and red lines",
    )
    parser.add_argument(
        "--names",
        type=items,
        default=(),
        metavar="A,B,…",
        help="the players' names, and so their number",
    )
    parser.add_argument(
        "--players",
        type=whole_number(0, 1_000_000, "a number of players"),
        metavar="N",
        help="how many play",
    )
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.epilog = "\n\n".join(map(_help_for, GAMES.values()))


def lineup_from(given: Namespace) -> Lineup:
    try:
        game = find_game(given.game)
    except BadSetup as error:
        # "--seats Saint Snake" leaves the second where the game would be.
        listing = given.seats or given.names
        hint = " Separate seats and names with commas." if listing else ""
        raise BadSetup(f"{error}{hint}") from None
    lineup = Lineup.agree(
        game,
        Providers.from_environment(),
        seats=read_lineup(given.lineup) if given.lineup else given.seats,
        names=given.names,
        players=given.players,
        options=rules_given(game.name, game.options_type, vars(given)),
    )
    for warning in lineup.warnings:
        print(warning, file=sys.stderr)
    return lineup


def _help_for(game: AnyGame) -> str:
    bots = f"Bots: {', '.join(bot.name for bot in BOTS[game.name])}."
    if lab_bots := LAB_BOTS.get(game.name):
        bots += f" Only when named: {', '.join(bot.name for bot in lab_bots)}."
    return (
        f"{game.name}, for {game.seat_range}, usually {game.usual_seats}:"
        f"\n{fill(bots, 78, initial_indent='  ', subsequent_indent='  ')}"
        f"\n{rules_help(game.options_type)}"
    )
