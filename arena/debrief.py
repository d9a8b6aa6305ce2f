"""What a game can tell a coach or a spectator about a night, worked out from its events."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    topic: str
    # Plain sentences, holding nobody's own words.
    lines: tuple[str, ...]
