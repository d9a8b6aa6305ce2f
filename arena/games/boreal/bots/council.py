"""One bot's reading of the table, and the actions that it can write."""

from functools import cached_property
from typing import Final

from arena.bot import Cue
from arena.chance import Chance
from arena.games.boreal.bots.square import Square
from arena.games.boreal.rules import CRAFT, GIVE, NOBODY, POWER, TRIBE, VOTE, StageName
from arena.games.boreal.totems import Totem
from arena.games.boreal.winter import Winter
from arena.verbs import Action

# The round from which a bot keeps what its objective needs.
SAVES_FROM: Final = 5


class Council:
    """Made once for each move. What everyone knows is in `square`, and the rest is secret."""

    def __init__(self, cue: Cue) -> None:
        view = cue.view
        assert view.window
        self.cue, self.me, self.stage = cue, view.me, StageName(view.window.name)
        self.winter = Winter(view.memory.events)
        self.square = Square(self.winter, self.stage)
        self.now, self.needs = self.winter.now, self.winter.now.needs
        self.card, self.held = self.winter.cards[self.me], self.winter.held[self.me]
        self.luck = Chance(cue.seed)

    @cached_property
    def rivals(self) -> list[str]:
        """In this bot's own order, which settles its ties."""
        exiles = self.winter.exiles
        return [name for name in self.cue.view.order if name != self.me and name not in exiles]

    def ballot(self) -> list[Action]:
        """The same on either team, since a wolf who spared its mate would be the next to go."""
        if self.stage is not StageName.DUSK:
            return []
        accused = self.square.accused
        return [vote(None if accused == self.me else accused)]


def craft(attempts: int) -> Action:
    return {"do": CRAFT, "attempts": attempts}


def power(target: str) -> Action:
    return {"do": POWER, "player": target}


def give(totem: Totem, to: str = TRIBE) -> Action:
    return {"do": GIVE, "to": to, "totem": totem.value}


def vote(target: str | None) -> Action:
    return {"do": VOTE, "player": target or NOBODY}
