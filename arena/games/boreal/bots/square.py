"""What anyone can work out from public events, so that every bot works it out alike."""

from functools import cached_property
from typing import Final

from arena.chance import Chance
from arena.games.boreal.rules import StageName
from arena.games.boreal.winter import Winter

# The blame that everyone starts with. With much more, a large table never dares to vote.
BASE_BLAME: Final = 0.1
# A little under even odds, since a wolf who is exiled also spoils no more.
SURE: Final = 0.45
# Enough to join a vote that somebody has begun.
LIKELY: Final = 0.35
# A share of one spoiled gift may only show who was generous.
LEAST_BLAME: Final = 1


class Square:
    """It must read nothing secret, though its `Winter` holds the reader's secrets too."""

    def __init__(self, winter: Winter, stage: StageName) -> None:
        self._winter, self.stage = winter, stage
        self.round, self.needs = winter.now.number, winter.now.needs
        self.living, self.wolves = winter.now.opening.living, winter.wolves_left
        self.announced = winter.now.announced
        self.last = winter.rounds[-2] if len(winter.rounds) > 1 else None

    @cached_property
    def dice(self) -> Chance:
        """Givers are announced in an order drawn by lot, the same for every listener."""
        heard = self.announced or (self.last.announced if self.last else [])
        return Chance(f"{self.round} {[one.player for told in heard[:1] for one in told.givings]}")

    @cached_property
    def blame(self) -> dict[str, float]:
        return self._winter.blame()

    @cached_property
    def suspicion(self) -> dict[str, float]:
        """How likely each player is to be a wolf, going by the blame for spoiled tallies."""
        weights = {name: BASE_BLAME + self.blame[name] for name in self.living}
        total = sum(weights.values())
        return {name: self.wolves * weight / total for name, weight in weights.items()}

    @cached_property
    def accused(self) -> str | None:
        """The likeliest wolf of those against whom there is cause to vote."""
        voted = self.last.voted if self.last else None
        named = {bloc.target for bloc in voted.blocs} if voted else set()
        odds = self.suspicion
        blamed = (name for name in odds if round(self.blame[name], 6) >= LEAST_BLAME)
        cases = [name for name in blamed if odds[name] > (LIKELY if name in named else SURE)]
        return max(self.dice.shuffled(cases, "accused"), key=odds.__getitem__, default=None)
