"""What the referee keeps between windows."""

from arena.games.auragons.events import Duel, Regard
from arena.games.auragons.hands import Hand
from arena.games.auragons.rules import AuragonsOptions, StageName
from arena.games.auragons.statements import Request, Sighting, Telling
from arena.stages import Position
from arena.values import value


@value
class Duellist:
    player: str
    hand: Hand
    score: int
    trust: tuple[Regard, ...]


@value
class State:
    options: AuragonsOptions
    # In alphabetical order, so that seats can't matter.
    duellists: tuple[Duellist, ...]
    round: int
    # In the order of the duellists.
    dreams: tuple[Sighting, ...]
    last_duels: tuple[Duel, ...] = ()
    stage: StageName = StageName.APPROACH
    requests: tuple[Request, ...] = ()
    tellings: tuple[Telling, ...] = ()

    @property
    def position(self) -> Position | None:
        return None if self.stage is StageName.OVER else Position(self.round, self.stage)

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(one.player for one in self.duellists)

    @property
    def hands(self) -> dict[str, Hand]:
        return {one.player: one.hand for one in self.duellists}
