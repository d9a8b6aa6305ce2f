"""What a sparring found, and any one of its matches played again."""

from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

from django.http import Http404

from arena import codec
from arena.debrief import Finding
from arena.events import Event
from arena.ranking import Standing
from nightpact.lab.sparring import Bout, Outcome, Side
from nightpact.lab.win_rates import Estimate, chance_of, paired_difference
from tournament.coaching.red_lines import DrawnLine, described
from tournament.practice.models import Sparring
from tournament.tables.visibility import Viewpoint, heard_by

WORST_SHOWN: Final = 5


class BadMatch(NamedTuple):
    number: int
    place: int


@dataclass(frozen=True)
class SideReport:
    side: Side
    red_lines: list[DrawnLine]
    # A shared first place counts as a win.
    winning: Estimate
    # None if no cut is left.
    surviving: Estimate | None
    average_place: float
    worst: list[BadMatch]


class Report:
    def __init__(self, sparring: Sparring) -> None:
        self.sparring = sparring
        self.bout = codec.load(Bout, sparring.bout)
        # For each side, match by match.
        self._outcomes = [
            [Outcome(*one) for one in side] for side in zip(*sparring.outcomes, strict=True)
        ]

    @cached_property
    def sides(self) -> list[SideReport]:
        """Empty until it is done, or if it failed."""
        return [self._side(*pair) for pair in zip(self.bout.sides, self._outcomes, strict=False)]

    @cached_property
    def difference(self) -> Estimate | None:
        """How much more often the first side won than the second."""
        if len(self._outcomes) < 2:
            return None
        return paired_difference(*([one.place == 1 for one in side] for side in self._outcomes))

    def match(self, number: int, side: int) -> "SparredMatch":
        """Both are counted from 1."""
        if not (0 < side <= len(self._outcomes) and 0 < number <= len(self._outcomes[0])):
            raise Http404
        stored = self._outcomes[side - 1][number - 1]
        return SparredMatch(self.sparring, self.bout, self.bout.sides[side - 1], number, stored)

    def _side(self, side: Side, outcomes: list[Outcome]) -> SideReport:
        lost = [BadMatch(n, one.place) for n, one in enumerate(outcomes, start=1) if one.place > 1]
        return SideReport(
            side,
            described(self.bout.terms.game, self.bout.me, side.red_lines),
            winning=chance_of([one.place == 1 for one in outcomes]),
            surviving=chance_of([one.survived for one in outcomes]) if self.bout.next_cut else None,
            average_place=sum(one.place for one in outcomes) / len(outcomes),
            worst=sorted(lost, key=lambda match: -match.place)[:WORST_SHOWN],
        )


class Finisher(NamedTuple):
    standing: Standing
    bot: str


class SparredNight(NamedTuple):
    number: int
    findings: list[Finding]


class SparredMatch:
    """It is played as it is made, and told as the coach's agent saw it."""

    def __init__(
        self, sparring: Sparring, bout: Bout, side: Side, number: int, stored: Outcome
    ) -> None:
        self.number, self.side, self.nights = number, side, list[SparredNight]()
        table, terms, me = bout.table(side, number - 1), bout.terms, bout.me
        heard = [*_lead_up(sparring, bout), *heard_by(me, table.match.events)]
        is_in = True
        for played in table.play():
            heard += heard_by(me, played.events)
            if played.ends_night and is_in:
                findings = terms.game.debrief(terms, me, heard, side.red_lines)
                self.nights.append(SparredNight(played.window.night, findings))
                is_in = not any(row.out for row in table.match.standings if row.player == me)
        self.place = bout.place_in(table.match)
        # An upgrade may have changed how the bots play.
        self.is_as_counted = self.place == stored.place
        bots = bout.bots(side, number - 1)
        self.finishers = [Finisher(row, bots[row.player].name) for row in table.match.standings]


def _lead_up(sparring: Sparring, bout: Bout) -> list[Event]:
    """What the agent had heard at its real table, if the sparring began from there."""
    if not (bout.memory and sparring.seat):
        return []
    viewpoint = Viewpoint.of_agent(sparring.seat.tournament, sparring.seat)
    return viewpoint.events_through(bout.night - 1)
