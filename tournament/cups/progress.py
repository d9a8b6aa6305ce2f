"""How far a cup has got: its bracket, and the tables that have opened in it. It is all public."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from django.http import Http404
from django.utils.functional import cached_property

from arena import codec
from arena.chain import digest_of
from tournament.cups.bracket import Feeder, Heat
from tournament.cups.models import Draw
from tournament.tables.access import access_tournament
from tournament.tables.models import Act, Phase, Seat, Tournament
from tournament.tables.overview import Overview, overview
from tournament.tables.record import seed_of_the_draw
from tournament.tables.visibility import Viewpoint


class Runner(NamedTuple):
    """One entry at one heat."""

    entry: int
    name: str
    seat: Seat
    goes_on: bool


@dataclass(frozen=True)
class HeatProgress:
    heat: Heat
    title: str
    # None until it opens.
    table: Tournament | None
    # Best first, once it has finished.
    runners: list[Runner]

    @property
    def waits_for(self) -> list[int]:
        return sorted({feeder.heat for feeder in self.heat.feeders})


class Prizewinner(NamedTuple):
    # As it was shown at its last heat.
    runner: Runner
    entry: Seat


class Progress:
    def __init__(self, cup: Tournament) -> None:
        self.cup = cup

    @cached_property
    def overview(self) -> Overview:
        return overview(self.cup)

    @cached_property
    def bracket(self) -> list[Heat]:
        """Empty until the draw."""
        draw = Draw.objects.filter(cup=self.cup).first()
        return [codec.load(Heat, heat) for heat in draw.heats] if draw else []

    @cached_property
    def tables(self) -> dict[int | None, Tournament]:
        """By the heat's number."""
        return {table.heat_number: table for table in self.cup.heats.defer("standings")}

    @property
    def seed(self) -> str | None:
        return seed_of_the_draw(self.cup) if self.bracket else None

    def title_of(self, heat: Heat) -> str:
        return "Final" if heat.number == len(self.bracket) else f"Heat {heat.number}"

    def is_ready(self, heat: Heat) -> bool:
        return heat.number not in self.tables and all(map(self._has_finished, heat.feeders))

    @cached_property
    def heats(self) -> list[HeatProgress]:
        seats = defaultdict(list)
        every = Seat.objects.filter(tournament__cup=self.cup).select_related("coach")
        for seat in every.defer("notes", "persona", "red_lines", "earlier_record"):
            seats[seat.tournament_id].append(seat)
        entries = {entry.pk: (n, entry) for n, entry in enumerate(self.overview.seats, start=1)}
        latest = {seat.entry_id: seat for own in seats.values() for seat in own}
        waiting = (heat for heat in self.bracket if heat.number not in self.tables)
        feeding = {feeder for heat in waiting for feeder in heat.feeders}
        heats = []
        for heat in self.bracket:
            runners = []
            if table := self.tables.get(heat.number):
                shown = Viewpoint.public(table, seats[table.pk]).name
                order = ranked(self.cup, heat.number, seats[table.pk])
                for rank, seat in enumerate(order, start=1):
                    number, entry = entries[seat.entry_id or 0]
                    seat.disqualified = entry.disqualified
                    is_due = Feeder(heat.number, rank) in feeding and not entry.disqualified
                    goes_on = seat != latest[entry.pk] or (bool(seat.place) and is_due)
                    runners.append(Runner(number, shown(seat.name), seat, goes_on))
            heats.append(HeatProgress(heat, self.title_of(heat), table, runners))
        return heats

    @property
    def stages(self) -> list[list[HeatProgress]]:
        return [list(stage) for _, stage in groupby(self.heats, lambda one: one.heat.stage)]

    @property
    def prizewinners(self) -> list[Prizewinner]:
        """Best first."""
        last = {runner.entry: runner for heat in self.heats for runner in heat.runners}
        entries = enumerate(self.overview.seats, start=1)
        won = [
            Prizewinner(last[n], entry)
            for n, entry in entries
            if entry.prize_cents or entry.place == 1
        ]
        return sorted(won, key=lambda one: one.entry.place or 0)

    def stamp(self, *more: object) -> str:
        heats = [(one.phase, one.night, one.paused_at) for one in self.tables.values()]
        # A name that is hidden at a heat leaves a line in that heat's log.
        acts = Act.objects.filter(tournament__cup=self.cup).count()
        return self.overview.stamp(len(self.bracket), heats, acts, *more)

    def _has_finished(self, feeder: Feeder) -> bool:
        return feeder.heat in self.tables and self.tables[feeder.heat].phase == Phase.FINISHED


def access_cup(cup_id: int) -> Progress:
    if not (cup := access_tournament(cup_id)).is_cup:
        raise Http404
    return Progress(cup)


def ranked(cup: Tournament, heat_number: int, seats: Iterable[Seat]) -> list[Seat]:
    """A heat's entries by place, with ties settled by a lot that anyone can check."""
    seed = seed_of_the_draw(cup)
    entries = [seat for seat in seats if seat.entry_id]

    def order(numbered: tuple[int, Seat]) -> tuple[int, str]:
        number, seat = numbered
        return (seat.place, digest_of(f"{seed}:{heat_number}:{number}")) if seat.place else (0, "")

    return [seat for _, seat in sorted(enumerate(entries, start=1), key=order)]
