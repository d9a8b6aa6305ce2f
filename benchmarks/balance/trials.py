"""One challenger against the house, at a game's usual table."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

from agents.bots import HOUSE_BOTS, BotAgent, deal_bots
from agents.cast import NAMES
from agents.contract import Coaching
from agents.table import Table
from arena.bot import Bot
from arena.chance import Chance
from arena.game import Terms
from arena.games import GAMES
from arena.match import Match
from arena.red_lines import RedLine

T = TypeVar("T")


class Challenger(NamedTuple):
    """A strategy that fits in a line: a bot, perhaps under a red line."""

    name: str
    bot: Bot
    red_lines: tuple[RedLine, ...] = ()


def play(game: str, number: int, challenger: Challenger | None = None, seats: int = 0) -> Match:
    """The house is dealt as on the site. The challenger moves on by one seat each match."""
    terms = Terms.agree(GAMES[game], NAMES[: seats or GAMES[game].usual_seats])
    match, own = Match(terms, f"balance {number}"), seat_in(terms, number) if challenger else ""
    house = (player for player in terms.players if player != own)
    agents, coaching = deal_bots(HOUSE_BOTS[game], house, Chance(match.seed).within("house")), {}
    if challenger:
        agents[own] = BotAgent(challenger.bot)
        coaching[own] = Coaching(red_lines=challenger.red_lines)
    for _ in Table(match, agents, coaching=coaching).play():
        pass
    return match


def seat_in(terms: Terms, number: int) -> str:
    return terms.players[number % len(terms.players)]


def winners(match: Match) -> Sequence[str]:
    return match.terms.game.placings(match.referee.state)[0]


def in_parallel(work: Callable[[int], T], matches: int, jobs: int) -> list[T]:
    if jobs == 1:
        return list(map(work, range(matches)))
    with ProcessPoolExecutor(jobs) as pool:
        return list(pool.map(work, range(matches), chunksize=25))


def share_of_wins(game: str, challenger: Challenger, matches: int, jobs: int) -> float:
    """A win that k players share counts 1/k."""
    return sum(in_parallel(partial(_share, game, challenger), matches, jobs)) / matches


def _share(game: str, challenger: Challenger, number: int) -> float:
    match = play(game, number, challenger)
    first = winners(match)
    return (seat_in(match.terms, number) in first) / len(first)


def stock(bots: Iterable[BotAgent]) -> list[Challenger]:
    return [Challenger(one.name, one.bot) for one in bots]
