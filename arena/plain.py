"""What a game shows if it doesn't say otherwise. It rests on the marks at each round's end."""

import re
from collections.abc import Iterable, Sequence
from typing import Final

from arena.debrief import Finding, findings
from arena.events import EVERYONE, Arrange, Event, told_plainly
from arena.history import Round, among, last_night
from arena.moments import RESULT, leaders, victory
from arena.names import whole_name
from arena.ranking import Standing
from arena.talk import Said
from arena.text import listed, signed
from arena.values import named_value

LATEST_DEEDS: Final = 4


@named_value
class RoundEnded(Event):
    summarised = True

    round: int
    night: int
    # Best first.
    standings: tuple[Standing, ...]
    is_last: bool = False
    is_scored: bool = True

    @property
    def scores(self) -> dict[str, int]:
        return {row.player: row.score for row in self.standings}

    def narrate(self, arrange: Arrange) -> str:
        if not self.is_scored:
            return f"Round {self.round} is over."
        scores = self.scores
        ranked = sorted(arrange(scores), key=lambda name: -scores[name])
        return f"After round {self.round}: {listed(f'{name} {scores[name]}' for name in ranked)}."


_START: Final = RoundEnded(audience=EVERYONE, round=0, night=0, standings=())


class PlainRound(Round[RoundEnded]):
    opens_with = RoundEnded

    @property
    def end(self) -> RoundEnded:
        assert self.closing
        return self.closing

    @property
    def night(self) -> int:
        return self.end.night

    def change(self, player: str) -> str:
        score, before = self.end.scores[player], self.opening.scores.get(player)
        gain = "" if before is None else f"{signed(score - before)}, to "
        return f"Round {self.end.round}: {gain}{score}."


def rounds_in(events: Iterable[Event]) -> list[PlainRound]:
    """Those that are over."""
    return PlainRound.read([_START, *events])[:-1]


def recap(events: Sequence[Event]) -> list[Finding]:
    if not (night := last_night(rounds_in(events))):
        return []
    end = night[-1].end
    return findings(
        (RESULT, [f"{victory(leaders(end.standings))}."] * end.is_last),
        *((f"Round {one.end.round}", map(told_plainly, _deeds([one]))) for one in night),
        ("The scores", [told_plainly(end)] * end.is_scored),
    )


def debrief(player: str, events: Sequence[Event]) -> list[Finding]:
    if not (night := last_night(rounds_in(events))):
        return []
    own = next(row for row in night[-1].end.standings if row.player == player)
    place = [f"{player} is in place {own.place}."] * bool(own.place)
    told = [(event, told_plainly(event)) for event in _deeds(night)]
    name = re.compile(whole_name(player))
    return findings(
        ("Where it stands", [*place, *_changes(night, player)]),
        (
            "What concerned it",
            (line for e, line in told if e.audience != EVERYONE or name.search(line)),
        ),
    )


def dossier(events: Sequence[Event], player: str) -> list[str]:
    name = re.compile(whole_name(player))
    told = (line for line in map(told_plainly, _deeds(rounds_in(events))) if name.search(line))
    return [line.removesuffix(".") for line in list(told)[-LATEST_DEEDS:]]


def secrets(events: Sequence[Event]) -> list[str]:
    private = [event for event in events if event.audience != EVERYONE and not event.fleeting]
    return [told_plainly(event) for event in private[-LATEST_DEEDS:]]


def sums(events: Sequence[Event]) -> dict[str, list[str]]:
    rounds = rounds_in(events)
    players = rounds[-1].end.scores if rounds else {}
    return {player: _changes(rounds, player) for player in players}


def _changes(rounds: Sequence[PlainRound], player: str) -> list[str]:
    return [one.change(player) for one in rounds if one.end.is_scored]


def _deeds(rounds: Sequence[PlainRound]) -> list[Event]:
    return [event for event in among(rounds, Event) if not isinstance(event, Said)]
