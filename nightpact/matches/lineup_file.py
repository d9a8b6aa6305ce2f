"""The lineup file: seats with personas, orders and red lines. A saved agent is exported as one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Final

import tomli_w
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from agents.contract import Coaching
from agents.llm.prompts import LONGEST_PERSONA
from agents.llm.provider import Effort
from agents.orders import check_room
from agents.toml_file import BadToml, read_toml
from arena.conditions import spelled
from arena.errors import BadRedLine, BadSetup
from arena.game import Terms
from arena.games import find_game
from arena.red_lines import TypedLine
from arena.text import excerpt, harmless, listed, one_line

LONGEST_LABEL: Final = 60
LONGEST_PROMPT: Final = 8_000
# In `plays`, a model: alone, or before a colon and its name.
LLM: Final = "llm"

Line = Annotated[str, AfterValidator(one_line)]
Prose = Annotated[str, AfterValidator(harmless)]
# One item needs no brackets.
_AS_A_LIST: Final = BeforeValidator(
    lambda given: given if isinstance(given, list | tuple) else [given]
)


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            raise ValueError(f"give a table with {listed(cls.model_fields)}")
        table = {spelled(key): value for key, value in given.items()}
        if len(table) < len(given):
            raise ValueError("a key is given twice, in two spellings")
        if unknown := [key for key in table if key not in cls.model_fields]:
            raise ValueError(
                f"{excerpt(unknown[0])} is no key here. Use {listed(cls.model_fields)}"
            )
        return table


class WrittenLine(_Table):
    kind: str
    player: str = ""
    when: Annotated[tuple[str, ...], _AS_A_LIST] = ()


class WrittenSeat(_Table):
    label: Line = Field("", max_length=LONGEST_LABEL)
    plays: Line
    # If it is given, the seat is refused in any other game.
    game: Line = ""
    # Only the site draws it.
    emblem: Line = ""
    # None for one of the stock personas, and empty for none.
    persona: Annotated[Prose, Field(max_length=LONGEST_PERSONA)] | None = None
    orders: Annotated[tuple[Prose, ...], _AS_A_LIST] = ()
    red_lines: Annotated[tuple[WrittenLine, ...], _AS_A_LIST] = ()
    # The rest are for experiments, and mean nothing on the site.
    prompt: Annotated[Prose, Field(max_length=LONGEST_PROMPT)] | None = None
    provider: Line = ""
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    reasoning: Effort | None = None

    @field_validator("persona", mode="before")
    @classmethod
    def _none_is_no_persona(cls, given: object) -> object:
        return "" if given is False or str(given).strip().lower() == "none" else given

    @field_validator("temperature", mode="before")
    @classmethod
    def _a_number(cls, given: object) -> object:
        if isinstance(given, bool):
            raise ValueError("give a number from 0 to 2")
        return given.replace(",", ".") if isinstance(given, str) else given

    @field_validator("reasoning", mode="before")
    @classmethod
    def _any_case(cls, given: object) -> object:
        return given.strip().lower() if isinstance(given, str) else given

    @property
    def experiment_keys(self) -> list[str]:
        keys = ("prompt", "provider", "temperature", "reasoning")
        return [key for key in keys if getattr(self, key) != WrittenSeat.model_fields[key].default]

    @property
    def is_coached(self) -> bool:
        has_persona = self.persona is not None
        return bool(self.orders or self.red_lines or has_persona or self.experiment_keys)

    @property
    def is_a_model(self) -> bool:
        return self.plays.partition(":")[0].strip().lower() == LLM

    @property
    def typed_lines(self) -> list[TypedLine]:
        return [TypedLine(line.kind, line.player, line.when) for line in self.red_lines]

    def coaching(self, terms: Terms) -> Coaching:
        """Held to the same limits as on the site. Raises BadSetup."""
        if self.game and find_game(self.game).name != terms.game.name:
            raise BadSetup(f"It is written for {self.game}, and the game is {terms.game.name}.")
        texts = tuple(filter(None, self.orders))
        check_room(texts)
        try:
            lines = terms.game.red_lines.read_all(self.typed_lines, terms.players)
        except BadRedLine as error:
            raise BadSetup(str(error)) from None
        return Coaching(texts, red_lines=lines)


class _File(_Table):
    seat: Annotated[tuple[WrittenSeat, ...], _AS_A_LIST] = ()


def write_lineup(*seats: WrittenSeat) -> str:
    return tomli_w.dumps(_File(seat=seats).model_dump(mode="json", exclude_defaults=True))


def read_lineup(source: Path | bytes) -> Sequence[WrittenSeat]:
    """Raises BadSetup."""
    path = source if isinstance(source, Path) else "The lineup"
    try:
        seats = _File.model_validate(read_toml(source, "Text goes in straight quotes.")).seat
    except OSError as error:
        raise BadSetup(f"Can't read {path}: {error.strerror}.") from None
    except BadToml as error:
        raise BadSetup(f"{path} {error}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        reason = fault["msg"].removeprefix("Value error, ")
        raise BadSetup(f"{', '.join(filter(None, [str(path), place]))}: {reason}.") from None
    if not seats:
        raise BadSetup(f"{path} has no seat. Begin each with [[seat]].")
    return seats
