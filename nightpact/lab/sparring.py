"""Sparring: one seat's temperament and red lines, played many times against the house's bots.

It is all arithmetic, so the site runs it as a process of its own, which gives way to every other.
That process reads a `Bout` from its standard input, and writes a line for each match.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final, NamedTuple

from agents.bots import HOUSE_BOTS, BotAgent, deal_bots, find_bot
from agents.contract import Coaching
from agents.table import Table
from arena import codec
from arena.chance import Chance
from arena.game import Terms, View
from arena.games import find_game
from arena.match import Match
from arena.ranking import Standing
from arena.red_lines import RedLine
from arena.rehearsal import rehearsal_of
from nightpact.lab.parallel import cores, in_order

MOST_CORES: Final = 4
MATCHES_A_BATCH: Final = 10
LOWEST_PRIORITY: Final = 19


@dataclass(frozen=True)
class Side:
    """One way of playing the seat."""

    label: str
    temperament: str
    red_lines: tuple[RedLine, ...]


class Outcome(NamedTuple):
    place: int
    # Whether the seat was still in after the next cut. True if none is left.
    survived: bool


@dataclass(frozen=True)
class Bout:
    """All that the matches follow from. Each side meets the same seeds and the same rivals."""

    game: str
    rules: int
    options: dict[str, Any]
    players: tuple[str, ...]
    me: str
    sides: tuple[Side, ...]
    # Its own, which says nothing of any real match.
    seed: str
    matches: int
    # No match is waited for after so long.
    seconds: float
    # To begin part-way: the coming night, and what the seat knows by day.
    night: int = 1
    memory: dict[str, Any] | None = None
    standings: tuple[Standing, ...] = ()

    @cached_property
    def terms(self) -> Terms:
        game = find_game(self.game, self.rules)
        return Terms(game, self.players, game.read_options(self.options, len(self.players)))

    @cached_property
    def next_cut(self) -> int | None:
        """The night after which it comes."""
        sizes = self.terms.game.field_sizes(self.terms.options, len(self.players))
        return next((n for n in range(self.night, len(sizes)) if sizes[n] < sizes[n - 1]), None)

    def bots(self, side: Side, number: int) -> dict[str, BotAgent]:
        """Who plays whom in that match."""
        rivals = (player for player in self.players if player != self.me)
        bots = deal_bots(HOUSE_BOTS[self.game], rivals, self._chance(number))
        return bots | {self.me: find_bot(self.game, side.temperament)}

    def table(self, side: Side, number: int) -> Table:
        """That match, about to be played."""
        seed = self._chance(number).seed
        match = rehearsal_of(self._view, seed) if self.memory else Match(self.terms, seed)
        coaching = {self.me: Coaching(red_lines=side.red_lines)}
        return Table(match, self.bots(side, number), coaching=coaching, at_once=False)

    def outcomes(self, number: int) -> list[Outcome]:
        """Of that match, for each side."""
        return [self._outcome(self.table(side, number)) for side in self.sides]

    def place_in(self, match: Match) -> int:
        placings = self.terms.game.placings(match.referee.state)
        own = next(n for n, tied in enumerate(placings) if self.me in tied)
        return 1 + sum(map(len, placings[:own]))

    def _chance(self, number: int) -> Chance:
        return Chance(self.seed).within("match", number)

    def _outcome(self, table: Table) -> Outcome:
        survived = True
        for played in table.play():
            if played.ends_night and played.window.night == self.next_cut:
                survived = not any(
                    row.out for row in table.match.standings if row.player == self.me
                )
        return Outcome(self.place_in(table.match), survived)

    @cached_property
    def _view(self) -> View:
        assert self.memory
        memory = codec.load_memory(self.terms.game, self.memory)
        return View(self.terms, self.me, self.players, None, self.standings, memory)


def spar(bout: Bout) -> Generator[list[Outcome], None, None]:
    """Each match's outcomes, in order. Closing it ends the process. Raises CalledProcessError."""
    # -P keeps the working folder off the path.
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin
        assert process.stdout
        os.setpriority(os.PRIO_PROCESS, process.pid, LOWEST_PRIORITY)
        try:
            with process.stdin:
                json.dump(codec.dump(bout), process.stdin)
            for line in process.stdout:
                yield [Outcome(*outcome) for outcome in json.loads(line)]
            if status := process.wait():
                raise subprocess.CalledProcessError(status, command)
        finally:
            process.kill()


def main() -> None:
    bout = codec.load(Bout, json.load(sys.stdin))
    stop_at, jobs = time.monotonic() + bout.seconds, min(cores(), MOST_CORES)
    for outcomes in in_order(bout.outcomes, range(bout.matches), jobs, batch=MATCHES_A_BATCH):
        print(json.dumps(outcomes), flush=True)
        if time.monotonic() > stop_at:
            return


if __name__ == "__main__":
    main()
