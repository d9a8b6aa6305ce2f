"""What a player can work out from their view."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from arena.events import Event
from arena.game import View
from arena.games.pact.board import Board
from arena.games.pact.events import (
    Marked,
    Offered,
    Play,
    Refused,
    Revealed,
    Scored,
    Sealed,
    Withdrew,
)
from arena.games.pact.honesty import Honesty, honesty_in
from arena.games.pact.rules import PactOptions, Trio


class Knowledge:
    """Built from the view alone, so it can hold no secret."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.me = view.me
        self.options = view.terms.own(PactOptions)
        self._past: Sequence[Event] = view.memory.past if view.window else view.memory.events
        # The one being played or, by day, the next.
        self.round = (
            view.window.round if view.window else 1 + sum(type(e) is Scored for e in self._past)
        )

    @property
    def multiplier(self) -> int:
        return self.options.multipliers[self.round - 1]

    @property
    def cut(self) -> int:
        """How many go out after this round."""
        return self.options.cuts_for(len(self.view.order))[self.round - 1]

    @property
    def totals(self) -> dict[str, int]:
        """Of the living."""
        return {row.player: row.score for row in self.view.standings if not row.out}

    @property
    def history(self) -> list[Revealed]:
        """Every revealed pact, oldest first."""
        return [event for event in self._past if type(event) is Revealed]

    def dealings(self) -> Iterator[tuple[int, Play]]:
        """My partners' plays in my pacts, each with its round, oldest first."""
        me = self.me
        for event in self._past:
            if type(event) is Revealed:
                first, second, third = event.plays
                if me in (first.player, second.player, third.player):
                    for play in event.plays:
                        if play.player != me:
                            yield event.round, play

    @property
    def banned(self) -> list[Trio]:
        last = self.round - 1
        return [e.trio for e in self._past if type(e) is Revealed and e.round == last]

    def plays(self, player: str) -> list[Play]:
        """Their own choices. A default says nothing about them, and is left out."""
        return [
            play
            for event in self._past
            if type(event) is Revealed
            for play in event.plays
            if play.player == player and not play.defaulted
        ]

    @property
    def marked(self) -> list[Marked]:
        """Every message's claim whose mark I was shown, oldest first."""
        return [event for event in self._past if type(event) is Marked]

    @property
    def honesty(self) -> Mapping[str, Honesty]:
        """Every player's, as far as I was shown the marks."""
        return honesty_in(self._past)

    # By day, tonight is the night to come, and nothing has happened in it.

    @property
    def _tonight(self) -> Iterable[Event]:
        return chain.from_iterable(self.view.memory.tonight if self.view.window else ())

    @property
    def board(self) -> Board:
        sealed = [event.trio for event in self._tonight if type(event) is Sealed]
        return Board(self.totals, self.banned, sealed)

    @property
    def refused(self) -> tuple[str, ...]:
        lists = [event.rivals for event in self._tonight if type(event) is Refused]
        return lists[-1] if lists else ()

    def offers(self, slots: Mapping[str, int]) -> dict[Trio, set[str]]:
        """Who has signed each of my trios that could still seal, with these slots open."""
        signers: dict[Trio, set[str]] = {}
        for event in self._tonight:
            if type(event) is Offered:
                first, second, third = trio = event.trio
                if slots[first] and slots[second] and slots[third]:
                    if trio in signers:
                        signers[trio].add(event.signer)
                    else:
                        signers[trio] = {event.signer}
            elif type(event) is Sealed:
                signers.pop(event.trio, None)
            elif type(event) is Withdrew and event.trio in signers:
                signers[event.trio].remove(event.signer)
                if not signers[event.trio]:
                    del signers[event.trio]
        return signers
