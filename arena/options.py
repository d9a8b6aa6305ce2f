"""What an organizer can change in a game's rules."""

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator

from arena.calendar import Calendar
from arena.text import unambiguous


class Options(BaseModel):
    """A game's tunable rules. Every field has a default, and a description for its flag."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_true_as_one(cls, given: object, info: ValidationInfo) -> object:
        if (
            isinstance(given, bool)
            and cls.model_fields[str(info.field_name)].annotation is not bool
        ):
            raise ValueError("Input should not be true or false")
        return given

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_ambiguous_numbers(cls, given: object) -> object:
        for part in given if isinstance(given, list | tuple) else [given]:
            if isinstance(part, str):
                unambiguous(part)
        return given

    @property
    def calendar(self) -> Calendar:
        """From the fields `rounds` and, if there is one, `rounds_per_night`."""
        return Calendar(getattr(self, "rounds", 1), vars(self).get("rounds_per_night", 1))

    @property
    def is_endless(self) -> bool:
        """Whether the players could keep a match going for ever."""
        return False

    def check_for(self, seats: int) -> None:
        """Raise BadSetup if these options can't be played by so many."""
