"""What a player can work out from their view."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from arena.events import Event
from arena.game import View
from arena.games.pact.board import Board
from arena.games.pact.events import (
    Claimed,
    Marked,
    Offered,
    Play,
    Promised,
    Refused,
    Revealed,
    Scored,
    Sealed,
    Withdrew,
)
from arena.games.pact.honesty import Honesty, honesty_in
from arena.games.pact.rules import Choice, PactOptions, Trio
from arena.talk import Said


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

    def you(self, name: str) -> str:
        """A player, as I am told of them."""
        return "you" if name == self.me else name

    @property
    def is_final(self) -> bool:
        return self.round == self.options.rounds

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

    @cached_property
    def honesty(self) -> Mapping[str, Honesty]:
        """Every player's, as far as I was shown the marks."""
        return honesty_in(self._past)

    # By day, tonight is the night to come, and nothing has happened in it.

    @property
    def tonight(self) -> Iterable[Event]:
        return chain.from_iterable(self.view.memory.tonight if self.view.window else ())

    @property
    def board(self) -> Board:
        sealed = [event.trio for event in self.tonight if type(event) is Sealed]
        return Board(self.totals, self.banned, sealed)

    @property
    def refused(self) -> tuple[str, ...]:
        lists = [event.rivals for event in self.tonight if type(event) is Refused]
        return lists[-1] if lists else ()

    @property
    def has_taken_part(self) -> bool:
        """Whether I have said or signed anything tonight."""
        return any(
            (isinstance(event, Said) and event.speaker == self.me)
            or (type(event) is Offered and event.signer == self.me)
            for event in self.tonight
        )

    def promises(self, trio: Trio, player: str) -> list[Choice]:
        """What they have promised for one of my pacts in tonight's huddle. The last stands."""
        made = (event for event in self.tonight if isinstance(event, Promised))
        return [one.choice for one in made if one.trio == trio and one.player == player]

    @property
    def last_promises(self) -> dict[tuple[Trio, str], Choice]:
        """By pact and member, the last that I heard tonight, in the huddle or in a message."""
        last: dict[tuple[Trio, str], Choice] = {}
        for event in self.tonight:
            if isinstance(event, Promised):
                last[event.trio, event.player] = event.choice
            elif type(event) is Claimed and event.claim.is_promise_for(self.round):
                last[event.claim.trio, event.speaker] = event.claim.choice
        return last

    @property
    def pledged_to_betray(self) -> dict[Trio, list[str]]:
        """In each of tonight's pacts, those whose last promise that I heard was BETRAY."""
        last = self.last_promises
        return {
            trio: names
            for trio in self.board.sealed
            if (names := [name for name in trio if last.get((trio, name)) is Choice.BETRAY])
        }

    def offers(self, slots: Mapping[str, int]) -> dict[Trio, set[str]]:
        """Who has signed each of my trios that could still seal, with these slots open."""
        signers: dict[Trio, set[str]] = {}
        for event in self.tonight:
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
