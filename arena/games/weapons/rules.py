"""The numbers of the game, and the options that can change them."""

from typing import Final

from pydantic import Field, field_validator

from arena.calendar import Calendar
from arena.options import Options

FEWEST_PLAYERS: Final = 4
MOST_PLAYERS: Final = 8
# Of a new player, and of a revived one.
FRESH_HEALTH: Final = 100
HEALTH_PER_MACK: Final = 5
REVIVAL_FEE: Final = 50
# The farthest that one move goes.
STRIDE: Final = 5
# The last turns, in which a loser could otherwise hand the match to a friend.
GIFTLESS_TURNS: Final = 3
MOST_ACTIONS: Final = 30

GIVE: Final = "give"
BUY: Final = "buy"
HEAL: Final = "heal"
MOVE: Final = "move"
USE: Final = "use"
CLAIM: Final = "claim"
REVIVE: Final = "revive"
VERBS: Final = (GIVE, BUY, HEAL, MOVE, USE, CLAIM, REVIVE)
ONCE_A_TURN: Final = (HEAL, MOVE, CLAIM, REVIVE)
OPEN_TO_THE_DEAD: Final = (GIVE, BUY)


class WeaponsOptions(Options):
    turns: int = Field(12, ge=1, le=40, description="The most turns that are played.")
    turns_per_night: int = Field(
        3, ge=1, le=10, description="Turns in a night. The last night may have fewer."
    )
    talk_windows: int = Field(
        2, ge=0, le=5, description="Windows of talk in a turn, before the one with actions."
    )
    start_macks: int = Field(200, ge=0, le=10_000, description="Each player's macks at the start.")
    income: int = Field(25, ge=0, le=1_000, description="Macks for each living player, each turn.")
    tribute: int = Field(
        120, ge=0, le=10_000, description="Macks that the players on Gold share, each turn."
    )
    loot_percent: int = Field(
        50, ge=0, le=100, description="The percentage of a victim's macks that the attackers take."
    )
    heal_cap: int | None = Field(
        400,
        ge=FRESH_HEALTH,
        le=100_000,
        description="The most Health that healing can reach. “off” lifts the limit.",
    )

    @field_validator("heal_cap", mode="before")
    @classmethod
    def _read_off(cls, typed: object) -> object:
        is_off = isinstance(typed, str) and typed.strip().lower() in ("", "off", "none")
        return None if is_off else typed

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.turns, self.turns_per_night)

    def allows_mack_gifts(self, turn: int) -> bool:
        return turn <= self.turns - GIFTLESS_TURNS

    def healing(self, health: int, macks: int) -> int:
        """As many of these macks as the cap lets a player spend on Health."""
        if self.heal_cap is None:
            return macks
        return min(macks, (self.heal_cap - health) // HEALTH_PER_MACK)

    def loot_from(self, macks: int) -> int:
        return macks * self.loot_percent // 100
