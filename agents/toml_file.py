"""Reading TOML that a user wrote: the providers file, or a lineup."""

import tomllib
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, Final

LARGEST_FILE: Final = 1_000_000


class BadToml(ValueError):
    """Its message is a sentence without its subject, which is the file."""


def read_toml(source: Path | bytes, advice: str) -> dict[str, Any]:
    """`advice` is for a file that doesn't parse. Raises BadToml or OSError."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(LARGEST_FILE + 1)
    if len(source) > LARGEST_FILE:
        raise BadToml("is over the limit of 1 MB.")
    try:
        return tomllib.loads(TextIOWrapper(BytesIO(source), "utf-8-sig").read())
    except UnicodeDecodeError:
        raise BadToml("is not in UTF-8. Save it again in that encoding.") from None
    except RecursionError:
        raise BadToml("is nested too deeply.") from None
    except ValueError as error:
        raise BadToml(f"is not TOML: {error}. {advice}") from None
