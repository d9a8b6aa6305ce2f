"""The few moments that decided a finished match. They are picked from public events alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from arena.debrief import Finding
from arena.events import Event
from arena.names import whole_name
from arena.ranking import Standing
from arena.text import listed

# With the ending.
MOST_MOMENTS: Final = 6
MOST_LINES: Final = 3
# The topic under which a recap says how the match ended.
RESULT: Final = "The result"


class Dawn(NamedTuple):
    night: int
    # That night's alone.
    events: Sequence[Event]
    before: Sequence[Standing]
    after: Sequence[Standing]
    recap: Sequence[Finding]


@dataclass(frozen=True)
class Moment:
    night: int
    title: str
    # Plain sentences. They never quote a player, and tell nothing of a later night.
    lines: tuple[str, ...]
    # Whom it is chiefly about. Empty if nobody.
    player: str = ""
    # If so, their own words bear on it, above all those to `others`. If not, what was said of them.
    is_their_doing: bool = True
    others: tuple[str, ...] = ()
    # Only its order among the same match's moments matters.
    weight: float = 0


def short_cut(moments: Iterable[Moment]) -> list[Moment]:
    """`moments` are in order, and the last is the ending. Of the rest, the weightiest are kept."""
    *earlier, ending = moments
    kept = sorted(earlier, key=lambda moment: -moment.weight)[: MOST_MOMENTS - 1]
    return [*(moment for moment in earlier if moment in kept), ending]


def turns_in_the_standings(dawns: Sequence[Dawn]) -> Iterator[Moment]:
    """For any game: the nights on which someone fell or took the lead, as their recaps tell it."""
    *earlier, last = dawns
    winners = leaders(last.after)
    for dawn in earlier:
        were = {row.player: row for row in dawn.before}
        fallen = [row for row in dawn.after if row.remark and row.remark != were[row.player].remark]
        first = leaders(dawn.after)
        usurper = first[0] if len(first) == 1 and first != leaders(dawn.before) else ""
        weight = 2 * len(fallen) + bool(usurper) + 3 * (usurper in winners)
        if names := [row.player for row in fallen]:
            fate = "out" if any(row.out for row in fallen) else fallen[0].remark.lower()
            title = f"{listed(names)} {'is' if len(names) == 1 else 'are'} {fate}"
            yield Moment(dawn.night, title, _about(names, dawn), names[0], False, weight=weight)
        elif usurper:
            lines = _about([usurper], dawn)
            yield Moment(dawn.night, f"{usurper} takes the lead", lines, usurper, weight=weight)
    alone = winners[0] if len(winners) == 1 else ""
    yield Moment(last.night, victory(winners), _about(winners, last, RESULT), alone)


def leaders(standings: Iterable[Standing]) -> list[str]:
    return [row.player for row in standings if row.place == 1]


def victory(winners: Sequence[str]) -> str:
    if len(winners) == 1:
        return f"{winners[0]} wins"
    return f"{listed(winners) if 0 < len(winners) < 4 else f'{len(winners)} agents'} share the win"


def _about(players: Sequence[str], dawn: Dawn, topic: str = "") -> tuple[str, ...]:
    """A few lines of the recap: those under `topic`, and then those that name these players."""
    names = re.compile("|".join(map(whole_name, players)))
    lines = [(finding.topic, line) for finding in dawn.recap for line in finding.lines]
    lines.sort(key=lambda told: (told[0] != topic, told[0] != topic and not names.search(told[1])))
    return tuple(line for _, line in lines[:MOST_LINES])
