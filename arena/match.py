"""A whole match held in memory."""

from collections.abc import Mapping, Sequence

from arena.events import Event
from arena.game import Terms, View, Window
from arena.memory import Memory
from arena.menu import Menu, Move
from arena.record import PlayedWindow, Record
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

    @property
    def window(self) -> Window | None:
        return self.referee.window

    def view(self, player: str) -> View:
        order, memory = self.referee.order(player), self._memories[player]
        return View(self.terms, player, order, self.window, self.standings, memory)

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

    def record(self) -> Record:
        return Record.of(self.terms, self.seed, self._played, self.referee.result())

    def _publish(self, night: int, events: Sequence[Event]) -> None:
        self.events += events
        self.standings = self.referee.standings()
        coming = self.window.night if self.window else night
        self._memories = {
            player: memory.after(night, events, player).on(coming)
            for player, memory in self._memories.items()
        }
