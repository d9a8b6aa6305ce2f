"""The few moments that decided a finished match. They are picked from public events alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from arena.debrief import Finding
from arena.events import Event
from arena.ranking import Standing
from arena.text import listed

# With the ending.
MOST_MOMENTS: Final = 6
MOST_LINES: Final = 3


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
    """For any game: each night as its recap tells it, weighed by who fell and who took the lead."""
    *earlier, last = dawns
    winners = leaders(last.after)
    for dawn in (one for one in earlier if one.recap):
        were = {row.player: row for row in dawn.before}
        fallen = [row for row in dawn.after if row.remark and row.remark != were[row.player].remark]
        first = leaders(dawn.after)
        usurper = first[0] if len(first) == 1 and first != leaders(dawn.before) else ""
        swing = sum(abs(row.score - were[row.player].score) for row in dawn.after)
        weight = (
            2 * len(fallen) + 2 * bool(usurper) + 3 * (usurper in winners) + swing / (swing + 1)
        )
        if fallen:
            names = [row.player for row in fallen]
            fate = "out" if any(row.out for row in fallen) else fallen[0].remark.lower()
            title = f"{listed(names)} {'is' if len(names) == 1 else 'are'} {fate}"
            yield Moment(dawn.night, title, _headlines(dawn), names[0], False, weight=weight)
        else:
            title = f"{usurper} takes the lead" if usurper else dawn.recap[0].topic
            yield Moment(dawn.night, title, _headlines(dawn), usurper, weight=weight)
    alone = winners[0] if len(winners) == 1 else ""
    yield Moment(last.night, victory(winners), _headlines(last, MOST_LINES + 2), alone)


def leaders(standings: Iterable[Standing]) -> list[str]:
    return [row.player for row in standings if row.place == 1]


def victory(winners: Sequence[str]) -> str:
    if len(winners) == 1:
        return f"{winners[0]} wins"
    return f"{listed(winners) if 0 < len(winners) < 4 else f'{len(winners)} agents'} share the win"


def _headlines(dawn: Dawn, most: int = MOST_LINES) -> tuple[str, ...]:
    return tuple(finding.lines[0] for finding in dawn.recap[:most])
