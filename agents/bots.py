"""Each game's bots, as agents that can take a seat."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import Final

from agents.contract import Briefing, Reply
from arena.bot import Bot, Idle, Random
from arena.chance import Chance
from arena.errors import BadSetup
from arena.game import AnyGame
from arena.games import GAMES, find_game
from arena.names import find_name
from arena.text import excerpt, listed


class Instant(ABC):
    """An agent that has decided before a thread could start."""

    @abstractmethod
    def decide(self, briefing: Briefing) -> Reply: ...


@dataclass(frozen=True)
class BotAgent(Instant):
    bot: Bot

    @property
    def name(self) -> str:
        return self.bot.name

    @property
    def idea(self) -> str:
        return self.bot.idea

    def decide(self, briefing: Briefing) -> Reply:
        # The menu has the last word, so whatever narrows it binds a bot too.
        checked = briefing.menu.check(self.bot.move(briefing))
        return Reply(briefing.menu.passed(checked), overruled=tuple(checked.overruled))


def _only_in_the_lab(game: AnyGame) -> Iterable[Bot]:
    """Its own, and the two that any game can be measured against."""
    taken = {bot.name for bot in (*game.bots, *game.lab_bots)}
    return (*game.lab_bots, *(bot for bot in (Idle(), Random()) if bot.name not in taken))


class ByGame(dict[str, tuple[BotAgent, ...]]):
    def __init__(self, bots_of: Callable[[AnyGame], Iterable[Bot]]) -> None:
        super().__init__(
            {name: tuple(map(BotAgent, bots_of(game))) for name, game in GAMES.items()}
        )

    def __missing__(self, game: str) -> tuple[BotAgent, ...]:
        """Raises GameNotInstalled, unless the name is only spelled otherwise."""
        return self[find_game(game).name]


BOTS: Final = ByGame(lambda game: game.bots)
HOUSE_BOTS: Final = ByGame(lambda game: game.house_bots or game.bots)
LAB_BOTS: Final = ByGame(_only_in_the_lab)


def neutral_bot(game: AnyGame) -> Bot:
    return game.neutral_bot or (game.house_bots or game.bots)[0]


def deal_bots(
    bots: Iterable[BotAgent], players: Iterable[str], chance: Chance
) -> dict[str, BotAgent]:
    """By lot, and with no bot twice before all have a seat."""
    by_name = {bot.name: bot for bot in bots}
    dealt = cycle(chance.shuffled(by_name, "bots"))
    return {player: by_name[next(dealt)] for player in chance.shuffled(players, "rivals")}


def find_bot(game: str, name: str, *, in_lab: bool = False) -> BotAgent:
    bots = {bot.name: bot for bot in (*BOTS[game], *(LAB_BOTS[game] if in_lab else ()))}
    if found := find_name(name, bots):
        return bots[found]
    shown = excerpt(name)
    raise BadSetup(f"There is no bot called {shown}. Choose {listed(bots, 'or')}.")
