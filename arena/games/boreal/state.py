"""What the referee keeps between windows."""

from arena.games.boreal.objectives import Objective
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import OPENING_MORALE, BorealOptions, Ending, StageName, Team
from arena.games.boreal.tally import Needs, Tally
from arena.games.boreal.totems import Pile, Totem
from arena.stages import Position
from arena.values import value


@value
class Member:
    player: str
    team: Team
    role: Role
    objective: Objective
    totems: Pile
    exiled: bool = False
    # Singers' marks, which the round's first gift to the tribe uses up.
    marks: int = 0
    # To the tribe, free copies included, in each sun begun alive.
    gifts: tuple[Pile, ...] = ()


@value
class Offer:
    giver: str
    taker: str
    totem: Totem


@value
class State:
    # Exiles too. In alphabetical order, so that seats can't matter.
    members: tuple[Member, ...]
    needs: Needs
    round: int = 1
    stage: StageName = StageName.MOON
    morale: int = OPENING_MORALE
    offers: tuple[Offer, ...] = ()
    tallies: tuple[Tally, ...] = ()
    ending: Ending | None = None

    @property
    def position(self) -> Position | None:
        return None if self.ending else Position(self.round, self.stage)

    @property
    def options(self) -> BorealOptions:
        return BorealOptions()

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self.living)

    @property
    def living(self) -> dict[str, Member]:
        return {member.player: member for member in self.members if not member.exiled}
