"""A short dossier on each rival, from public facts alone. A coach and their agent get the same."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.events import visible
from arena.game import View


class Dossier(NamedTuple):
    rival: str
    # Each is a sentence, or empty if there is nothing to tell.
    this_match: str
    earlier: str


def dossiers(view: View, records: Mapping[str, str]) -> list[Dossier]:
    """For the rivals who are still in, by place. `records` tells of their earlier tables."""
    public = [event for event in visible(view.memory.events, None) if not event.fleeting]
    rivals = [row.player for row in view.ranked if not row.out and row.player != view.me]
    return [
        Dossier(rival, _sentence(view.terms.game.dossier(public, rival)), records.get(rival, ""))
        for rival in rivals
    ]


def _sentence(clauses: list[str]) -> str:
    told = "; ".join(clauses)
    return told and f"{told[0].upper()}{told[1:]}."
