"""A match held in memory."""

from collections.abc import Mapping, Sequence
from typing import Self

from arena.chain import Charter, PlayedWindow
from arena.events import Event
from arena.game import Terms, View, Window
from arena.memory import Memory
from arena.menu import Menu, Move
from arena.record import Record
from arena.referee import Referee


class Match:
    def __init__(self, terms: Terms, seed: str) -> None:
        self.terms = terms
        self.seed = seed
        self.referee, opening = Referee.start(terms, seed)
        # Secrets included: show them to anyone only through `visible`.
        self.events: list[Event] = []
        self._played: list[PlayedWindow] = []
        self._memories = dict.fromkeys(terms.players, Memory())
        self._publish(0, opening)

    @classmethod
    def resume(cls, terms: Terms, seed: str, state: object, memories: Mapping[str, Memory]) -> Self:
        """A match that begins part-way through, and so has no record."""
        match = cls(terms, seed)
        match.referee = Referee(terms, seed, state, resolved=0)
        match.standings = match.referee.standings()
        match.events, match._memories = [], dict(memories)
        return match

    @property
    def window(self) -> Window | None:
        return self.referee.window

    def view(self, player: str) -> View:
        """For a move in the coming window."""
        window, memory = self.window, self._memories[player]
        return self._view(player, window, memory.on(window.night) if window else memory)

    def view_by_day(self, player: str) -> View:
        """For looking back on the night just played."""
        return self._view(player, None, self._memories[player])

    def menu(self, player: str) -> Menu:
        return self.referee.menu(player)

    def play(
        self, moves: Mapping[str, Move], defaults: Mapping[str, str] | None = None
    ) -> Sequence[Event]:
        """Resolve the window. `defaults` gives the cause for each move that is a fallback."""
        window, played, events = self.referee.resolve(moves)
        self._played.append(
            PlayedWindow(
                round=window.round, name=window.name, moves=played, defaults=defaults or {}
            )
        )
        self._publish(window.night, events)
        return events

    def record(self, *, prompt: str = "") -> Record:
        game, players = self.terms.game, self.terms.players
        options = self.terms.options.model_dump(mode="json")
        charter = Charter(
            game=game.name, rules=game.version, seed=self.seed, options=options, prompt=prompt
        )
        commitment = head = charter.digest
        windows = []
        for number, played in enumerate(self._played, start=1):
            head = played.link_after(head, number=number, seed=self.seed, players=players)
            windows.append(played.model_copy(update={"link": head}))
        return Record(
            **dict(charter),
            format=1,
            commitment=commitment,
            players=list(players),
            windows=windows,
            result=self.referee.result(),
        )

    def _view(self, player: str, window: Window | None, memory: Memory) -> View:
        return View(self.terms, player, self.referee.order(player), window, self.standings, memory)

    def _publish(self, night: int, events: Sequence[Event]) -> None:
        self.events += events
        self.standings = self.referee.standings()
        self._memories = {
            player: memory.after(night, events, player) for player, memory in self._memories.items()
        }
