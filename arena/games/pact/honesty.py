"""Each player's record of promises and reports, with what was repeated counted once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from arena.events import Event
from arena.games.pact.claims import Mark
from arena.games.pact.events import Marked, Revealed


class Honesty(NamedTuple):
    # Choices that were promised. One is broken if any promise of it was marked LIE.
    kept: int = 0
    broken: int = 0
    true_reports: int = 0
    lying_reports: int = 0
    mistaken_reports: int = 0

    @property
    def truths(self) -> int:
        return self.kept + self.true_reports

    @property
    def lies(self) -> int:
        return self.broken + self.lying_reports


def honesty_in(events: Iterable[Event]) -> defaultdict[str, Honesty]:
    """By player, as far as these events tell."""
    promises: dict[str, dict[Hashable, Mark]] = defaultdict(dict)
    reports: dict[str, dict[Hashable, Mark]] = defaultdict(dict)
    for event in events:
        if type(event) is Revealed:
            pact = event.round, event.trio
            for play in event.plays:
                _note(promises[play.player], pact, play.mark)
        elif type(event) is Marked:
            claim = event.claim
            pact = claim.round, claim.trio
            if claim.is_promise:
                _note(promises[event.claimant], pact, event.mark)
            else:
                story = event.round, claim.kind, claim.player, claim.choice, pact
                _note(reports[event.claimant], story, event.mark)

    records: defaultdict[str, Honesty] = defaultdict(Honesty)
    for name in {*promises, *reports}:
        promised, reported = list(promises[name].values()), list(reports[name].values())
        records[name] = Honesty(
            kept=promised.count(Mark.TRUE),
            broken=promised.count(Mark.LIE),
            true_reports=reported.count(Mark.TRUE),
            lying_reports=reported.count(Mark.LIE),
            mistaken_reports=reported.count(Mark.MISTAKEN),
        )
    return records


def _note(marks: dict[Hashable, Mark], subject: Hashable, mark: Mark | None) -> None:
    """A subject keeps its first mark that isn't void, unless a later one is LIE."""
    if mark is Mark.LIE or (mark and mark is not Mark.VOID and subject not in marks):
        marks[subject] = mark
