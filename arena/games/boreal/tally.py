"""What a round needs, and what the tribe's gifts do to morale."""

from typing import Annotated, Final, NamedTuple

from pydantic import Field

from arena.games.boreal.rules import Crisis, Team
from arena.games.boreal.totems import FOODS, Pile, Totem
from arena.values import value

# A crisis is exceeded by this many spare points.
SURPLUS: Final = 2


@value
class Needs:
    crisis: Crisis
    # One for each player alive as the round opened.
    points: int
    # For the size of the table. Not written when 0, so that version 1's events stay as they were.
    extra_mouths: Annotated[int, Field(exclude_if=lambda extra: not extra)] = 0

    @property
    def food(self) -> int:
        return -(-2 * (self.points + self.extra_mouths) // 5)

    @property
    def is_famine(self) -> bool:
        return self.crisis is Crisis.FAMINE

    @property
    def required_food(self) -> int:
        return self.food + self.points * self.is_famine

    def is_unhelpful(self, totem: Totem) -> bool:
        return totem not in FOODS and totem is not self.crisis.remedy

    def __str__(self) -> str:
        more = "more food" if self.is_famine else self.crisis.remedy
        return f"{self.food} food, and {self.points} {more} against the {self.crisis.title()}"


class Change(NamedTuple):
    morale: int
    cause: str


@value
class Tally:
    needs: Needs
    given: Pile
    # The team of the round's exile.
    exile: Team | None = None

    @property
    def hunger(self) -> int:
        return self.given.count(Totem.HUNGER)

    @property
    def unhelpful(self) -> int:
        return len(self.given) - sum(map(self.given.count, {*FOODS, self.needs.crisis.remedy}))

    @property
    def food(self) -> int:
        return self.given.count(Totem.SUSTENANCE) - self.hunger

    @property
    def points(self) -> int:
        if self.needs.is_famine:
            return max(0, self.food - self.needs.food)
        return self.given.count(self.needs.crisis.remedy)

    @property
    def is_fed(self) -> bool:
        return self.food >= self.needs.food

    @property
    def is_met(self) -> bool:
        return self.points >= self.needs.points

    @property
    def is_exceeded(self) -> bool:
        return self.points >= self.needs.points + SURPLUS

    @property
    def changes(self) -> list[Change]:
        possible = (
            (not self.is_fed, Change(-1, "too little food")),
            (not self.is_met, Change(-1, "crisis failed")),
            (self.is_exceeded, Change(+1, "crisis exceeded")),
            (self.exile is Team.VILLAGE, Change(-1, "villager exiled")),
            (self.exile is Team.WOLVES, Change(+1, "wolf exiled")),
        )
        return [change for happened, change in possible if happened]

    @property
    def change(self) -> int:
        return sum(change.morale for change in self.changes)

    def __str__(self) -> str:
        needs = self.needs
        return f"Food {self.food} of {needs.food}, crisis points {self.points} of {needs.points}"
