"""A match held in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

from arena.chain import Charter, PlayedWindow
from arena.events import Event, dealt
from arena.game import Terms, View
from arena.memory import Memory
from arena.menu import Menu, Move
from arena.record import Record
from arena.referee import Referee, Resolved
from arena.stages import Window


class Match:
    def __init__(self, terms: Terms, seed: str) -> None:
        self.terms = terms
        self.seed = seed
        self.referee, opening = Referee.start(terms, seed)
        self.standings = self.referee.standings()
        # Secrets included: show them to anyone only through `visible`.
        self.events: list[Event] = []
        self._played: list[tuple[Resolved, Mapping[str, str]]] = []
        self._memories: Mapping[str, Memory] = dict.fromkeys(terms.players, Memory())
        self._publish(opening)

    @classmethod
    def resume(cls, terms: Terms, seed: str, state: object, memories: Mapping[str, Memory]) -> Self:
        """A match that begins part-way through, and so has no record."""
        match = cls(terms, seed)
        match.referee = Referee(terms, seed, state, resolved=0)
        match.standings, match.events = match.referee.standings(), []
        match._remember(memories)
        return match

    @property
    def window(self) -> Window | None:
        return self.referee.window

    def view(self, player: str) -> View:
        """What the player knows when they move in the coming window."""
        referee, memory = self.referee, self._memories[player]
        return View(
            self.terms, player, referee.order(player), referee.window, self.standings, memory
        )

    def view_by_day(self, player: str) -> View:
        """What the player knows by day, with the night just played still in memory."""
        return replace(self.view(player), window=None, memory=self._by_day[player])

    def menu(self, player: str) -> Menu:
        return self.referee.menu(player)

    def play(
        self, moves: Mapping[str, Move], defaults: Mapping[str, str] | None = None
    ) -> Sequence[Event]:
        """Resolve the window. `defaults` gives the cause for each move that is a fallback."""
        resolved = self.referee.resolve(moves)
        self._played.append((resolved, defaults or {}))
        self._publish(resolved.events)
        return resolved.events

    def record(self, *, prompt: str = "") -> Record:
        game, players = self.terms.game, self.terms.players
        options = self.terms.options.model_dump(mode="json")
        charter = Charter(
            game=game.name, rules=game.version, seed=self.seed, options=options, prompt=prompt
        )
        commitment = head = charter.digest
        windows = []
        for number, ((due, moves, _), defaults) in enumerate(self._played, start=1):
            played = PlayedWindow(round=due.round, name=due.name, moves=moves, defaults=defaults)
            head = played.link_after(head, number=number, seed=self.seed, players=players)
            played.link = head
            windows.append(played)
        return Record(
            **dict(charter),
            format=1,
            commitment=commitment,
            players=list(players),
            windows=windows,
            result=self.referee.result(),
        )

    def _publish(self, events: Sequence[Event]) -> None:
        self.events += events
        if not all(event.fleeting for event in events):
            self.standings = self.referee.standings()
        shares = dealt(events, self._memories)
        self._remember({name: old.hearing(shares[name]) for name, old in self._memories.items()})

    def _remember(self, memories: Mapping[str, Memory]) -> None:
        self._by_day = self._memories = memories
        if (window := self.window) and window.night != memories[self.terms.players[0]].night:
            self._memories = {name: memory.on(window.night) for name, memory in memories.items()}
