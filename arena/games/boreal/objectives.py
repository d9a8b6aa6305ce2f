"""The fourteen secret objectives."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Final

from arena.games.boreal.rules import Team
from arena.games.boreal.tally import Tally
from arena.games.boreal.totems import MOST_HELD, Pile, Totem

HOARD: Final = 4
TRIUMPHS: Final = 2


class Objective(IntEnum):
    SUSTENANCE = 1
    WARMTH = 2
    PROTECTION = 3
    REPAIR = 4
    JOY = 5
    COLLECTION = 6
    PLENTY = 7
    POVERTY = 8
    FEAST = 9
    TRIUMPH = 10
    MISCHIEF = 11
    HUNGER = 12
    FAST = 13
    POISON = 14

    @property
    def team(self) -> Team:
        return Team.WOLVES if self >= Objective.MISCHIEF else Team.VILLAGE

    @property
    def hoard(self) -> Totem | None:
        """The kind that it asks a player to finish with."""
        return Totem.__members__.get(self.name)

    @property
    def is_about_holding(self) -> bool:
        return self <= Objective.POVERTY or self is Objective.HUNGER

    @property
    def task(self) -> str:
        return f"finish holding {HOARD} or more {self.hoard}" if self.hoard else _TASKS[self]

    def is_met(self, held: Pile | None, gifts: Sequence[Pile], tallies: Sequence[Tally]) -> bool:
        """`held` is None for an exile. `gifts` are the player's in each sun begun alive."""
        if self.is_about_holding:
            return held is not None and self._is_met_by(held)
        match self:
            case Objective.FEAST:
                return any(2 * sun.food >= 3 * sun.needs.required_food for sun in tallies)
            case Objective.FAST:
                return any(2 * sun.food < sun.needs.required_food for sun in tallies)
            case Objective.TRIUMPH:
                return sum(sun.is_exceeded for sun in tallies) >= TRIUMPHS
            case Objective.MISCHIEF:
                suns = zip(tallies, gifts, strict=False)
                return all(any(map(sun.needs.is_unhelpful, given)) for sun, given in suns)
        return sum(given.count(Totem.HUNGER) for given in gifts) >= HOARD

    def _is_met_by(self, held: Pile) -> bool:
        match self:
            case Objective.COLLECTION:
                return set(held) == set(Totem)
            case Objective.PLENTY:
                return len(held) == MOST_HELD and Totem.HUNGER not in held
            case Objective.POVERTY:
                return not held
        return held.count(self.hoard) >= HOARD


_TASKS: Final = {
    Objective.COLLECTION: "finish holding all six kinds",
    Objective.PLENTY: f"finish holding {MOST_HELD} totems, none of them hunger",
    Objective.POVERTY: "finish holding nothing",
    Objective.FEAST: "see a sun end with at least 150% of the required food",
    Objective.TRIUMPH: f"see the tribe gain {TRIUMPHS} morale from exceeded crises",
    Objective.MISCHIEF: "give the tribe an unhelpful totem in every sun",
    Objective.FAST: "see a sun end with under 50% of the required food",
    Objective.POISON: f"give the tribe {HOARD} or more hunger in all",
}
OBJECTIVES: Final = {team: tuple(one for one in Objective if one.team is team) for team in Team}
