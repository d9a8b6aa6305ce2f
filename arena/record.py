"""The record: all it takes to play a match again, and the result that it claims."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Final, Literal, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from arena.errors import NotARecord, first_complaint
from arena.game import Terms
from arena.menu import Move
from arena.text import one_line

LARGEST_RECORD: Final = 50_000_000


class PlayedWindow(BaseModel):
    round: int
    name: str
    moves: Mapping[str, Move]
    # The cause of each move that is wholly or partly a fallback.
    defaults: Mapping[str, str] = {}


class Record(BaseModel):
    format: Literal[1]
    game: str
    rules: int = 1
    seed: str = Field(min_length=1, max_length=200)
    options: dict[str, Any] = {}
    players: list[str]
    windows: list[PlayedWindow]
    result: dict[str, Any]

    @field_validator("result")
    @classmethod
    def _has_placings(cls, result: dict[str, Any]) -> dict[str, Any]:
        if "placings" not in result:
            raise ValueError("it has no placings")
        return result

    @classmethod
    def of(
        cls, terms: Terms, seed: str, windows: Sequence[PlayedWindow], result: dict[str, Any]
    ) -> Self:
        return cls(
            format=1,
            game=terms.game.name,
            rules=terms.game.version,
            seed=seed,
            options=terms.options.model_dump(mode="json"),
            players=list(terms.players),
            windows=list(windows),
            result=result,
        )

    @classmethod
    def read(cls, data: str | bytes) -> Self:
        if len(data) > LARGEST_RECORD:
            raise NotARecord(f"it is over the limit of {LARGEST_RECORD // 1_000_000} MB.")
        try:
            return cls.model_validate(json.loads(data))
        except ValidationError as error:
            raise NotARecord(f"{one_line(first_complaint(error))}.") from None
        except json.JSONDecodeError as error:
            raise NotARecord(f"it is not JSON. {error}.") from None
        except (ValueError, RecursionError):
            raise NotARecord("it is not JSON text, or is nested too deeply.") from None
