"""The record: all it takes to play a match again, and the result that it claims."""

import json
import re
from itertools import islice
from typing import Annotated, Any, Final, Literal, Self

from pydantic import BaseModel, FailFast, Field, NonNegativeInt, ValidationError, field_validator

from arena.chain import Charter, PlayedWindow
from arena.errors import NotARecord, first_complaint
from arena.text import one_line

LARGEST_RECORD: Final = 50_000_000
# A limit on JSON values, since each costs time and memory however few bytes it takes.
MOST_PIECES: Final = 2_000_000
# A string, or the mark before a value.
_PIECE: Final = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{,]')


class Labelled(BaseModel):
    """What a label in a lineup file stood for."""

    plays: str
    # A digest of all else that the file gave it.
    coaching: str


class Given(BaseModel):
    """All that one seat was given besides its view. What it had no use for is None."""

    plays: str
    red_lines: Annotated[list[dict[str, Any]], FailFast()] = []
    orders: Annotated[list[str], Field(fail_fast=True)] | None = None
    # Empty for none.
    persona: str | None = None
    # How its prompts began, before the rules.
    prompt: str | None = None
    # How its model was called.
    settings: dict[str, Any] | None = None


class Record(Charter):
    format: Literal[1]
    # The charter's digest, as it was published. None in a record without a chain.
    commitment: str | None = None
    players: Annotated[list[str], FailFast()]
    # Who played each seat, and its cost. These five are outside the chain.
    seats: Annotated[dict[str, str], FailFast()] = {}
    microdollars: Annotated[dict[str, NonNegativeInt], FailFast()] = {}
    labels: Annotated[
        dict[str, Labelled], FailFast(), Field(exclude_if=lambda labels: not labels)
    ] = {}
    # By player, for every seat but a stock bot with no red lines.
    given: Annotated[dict[str, Given], FailFast(), Field(exclude_if=lambda given: not given)] = {}
    # Played at an open table, where programs may have had any tool or help.
    open: Annotated[bool, Field(exclude_if=lambda is_open: not is_open)] = False
    windows: Annotated[list[PlayedWindow], FailFast()]
    result: dict[str, Any]

    @field_validator("result")
    @classmethod
    def _has_placings(cls, result: dict[str, Any]) -> dict[str, Any]:
        if "placings" not in result:
            raise ValueError("it has no placings")
        return result

    @property
    def heads(self) -> list[str]:
        """The hashes that the record claims: the commitment, and then each window's link."""
        links = (self.commitment, *(window.link for window in self.windows))
        return [link for link in links if link]

    @classmethod
    def read(cls, data: str | bytes) -> Self:
        if len(data) > LARGEST_RECORD:
            raise NotARecord(f"it is over the limit of {LARGEST_RECORD // 1_000_000} MB.")
        try:
            text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
        except UnicodeDecodeError:
            raise NotARecord("it is not text in UTF-8. Save it again in that encoding.") from None
        if len(text) > MOST_PIECES and any(islice(_PIECE.finditer(text), MOST_PIECES, None)):
            raise NotARecord(f"it is over the limit of {MOST_PIECES:,} strings and other pieces.")
        try:
            return cls.model_validate(json.loads(text))
        except ValidationError as error:
            raise NotARecord(f"{one_line(first_complaint(error))}.") from None
        except json.JSONDecodeError as error:
            raise NotARecord(f"it is not JSON. {error}.") from None
        except (ValueError, RecursionError):
            raise NotARecord("it is not JSON text, or is nested too deeply.") from None
