"""What a player can work out from their view."""

from collections import defaultdict
from functools import cached_property

from arena.game import View
from arena.games.pact.board import Board
from arena.games.pact.events import Offered, Play, Refused, Revealed, Scored, Sealed, Withdrew
from arena.games.pact.rules import PactOptions, Trio
from arena.names import alphabetical


class Knowledge:
    """Built from the view alone, so it can hold no secret."""

    def __init__(self, view: View) -> None:
        assert isinstance(view.terms.options, PactOptions)
        self.view = view
        self.me = view.me
        self.options = view.terms.options
        self.cuts = self.options.cuts_for(len(view.terms.players))
        # By day, tonight is the night to come, and nothing has happened in it.
        self._tonight = [event for page in view.memory.tonight for event in page if view.window]

    @cached_property
    def round(self) -> int:
        """The one being played or, by day, the next."""
        if self.view.window:
            return self.view.window.round
        return 1 + sum(isinstance(event, Scored) for event in self.view.memory.events)

    @property
    def multiplier(self) -> int:
        return self.options.multipliers[self.round - 1]

    @cached_property
    def totals(self) -> dict[str, int]:
        """Of the living."""
        return {row.player: row.score for row in self.view.standings if not row.out}

    @cached_property
    def history(self) -> list[Revealed]:
        """Every revealed pact, oldest first."""
        return [event for event in self.view.memory.events if isinstance(event, Revealed)]

    @cached_property
    def plays(self) -> dict[str, list[Play]]:
        """Each player's own choices. A default says nothing about them, and is left out."""
        plays: dict[str, list[Play]] = {player: [] for player in self.view.order}
        for pact in self.history:
            for play in pact.plays:
                if not play.defaulted:
                    plays[play.player].append(play)
        return plays

    @cached_property
    def board(self) -> Board:
        banned = [pact.trio for pact in self.history if pact.round == self.round - 1]
        sealed = [event.trio for event in self._tonight if isinstance(event, Sealed)]
        return Board(alphabetical(self.totals), banned, sealed)

    @cached_property
    def pacts(self) -> list[Trio]:
        return [trio for trio in self.board.sealed if self.me in trio]

    @cached_property
    def offers(self) -> dict[Trio, set[str]]:
        """Who has signed each of my trios that could still seal."""
        signers: dict[Trio, set[str]] = defaultdict(set)
        for event in self._tonight:
            if isinstance(event, Offered):
                signers[event.trio].add(event.signer)
            elif isinstance(event, Withdrew):
                signers[event.trio].discard(event.signer)
        return {
            trio: names
            for trio, names in signers.items()
            if names and not self.board.objection(trio)
        }

    @property
    def refused(self) -> tuple[str, ...]:
        lists = [event.rivals for event in self._tonight if isinstance(event, Refused)]
        return lists[-1] if lists else ()
