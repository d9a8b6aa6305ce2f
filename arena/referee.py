"""The one gate for moves. Live play, the site and a recount all pass through it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from arena.chance import Chance
from arena.errors import IllegalMove
from arena.events import EVERYONE, Event, check_audiences
from arena.game import Terms
from arena.menu import Menu, Move, Passed, Roster
from arena.names import alphabetical
from arena.plain import RoundEnded
from arena.ranking import Standing
from arena.stages import State, Window
from arena.text import one_line, quoted


class Resolved(NamedTuple):
    window: Window
    # The moves as they were played: tidied, and one for every actor.
    moves: dict[str, Move]
    events: Sequence[Event]


class Referee:
    """Holds a match's secrets: its seed and its present state."""

    def __init__(self, terms: Terms, seed: str, state: object, resolved: int) -> None:
        self.terms = terms
        self.state = state
        self.resolved = resolved
        self._chance = Chance(seed)
        self._players = frozenset(terms.players)
        self._orders: dict[str, tuple[str, ...]] = {}
        # By the window's actors, who change only when someone goes out.
        self._rosters: dict[tuple[str, ...], list[Roster]] = {}
        self._menus: dict[str, Menu] = {}
        self._standings: tuple[Standing, ...] | None = None
        self.window: Window | None = terms.game.window(state)

    @classmethod
    def start(cls, terms: Terms, seed: str) -> tuple[Self, Sequence[Event]]:
        # In alphabetical order, so that seats can't matter.
        players = alphabetical(terms.players)
        state, events = terms.game.start(players, terms.options, Chance(seed).within("start"))
        check_audiences(events := list(events), frozenset(players))
        return cls(terms, seed, state, resolved=0), events

    def order(self, reader: str) -> tuple[str, ...]:
        if reader not in self._orders:
            self._orders[reader] = reading_order(self._chance.seed, self.terms.players, reader)
        return self._orders[reader]

    def menu(self, player: str) -> Menu:
        """The player's legal moves. They must be one of the window's actors."""
        if not self._menus and self.window:
            actors = self.window.actors
            if actors not in self._rosters:
                self._rosters[actors] = [self._roster(actor, actors) for actor in actors]
            self._menus = self.terms.game.menus(self.state, self.window, self._rosters[actors])
        return self._menus[player]

    def resolve(self, moves: Mapping[str, Move]) -> Resolved:
        """Close the window. An absent move is the empty one; an illegal one changes nothing."""
        window = self.window
        if window is None:
            raise IllegalMove("the match is over.")
        if strangers := moves.keys() - window.actors:
            raise IllegalMove(f"{quoted(one_line(min(strangers)))} has no move in this window.")
        played = {actor: self._admit(actor, moves.get(actor, {})) for actor in window.actors}

        chance = self._chance.within("window", self.resolved)
        by_lot = {actor: played[actor] for actor in chance.shuffled(played, "order of moves")}
        state, events = self.terms.game.resolve(self.state, window, by_lot, chance)
        check_audiences(events, self._players)
        self.state, self.window = state, self.terms.game.window(state)
        self.resolved += 1
        self._menus, self._standings = {}, None
        round_is_over = self.window is None or self.window.round != window.round
        if round_is_over and isinstance(state, State):
            events = [*events, self._round_ended(window)]
        return Resolved(window, played, events)

    def standings(self) -> tuple[Standing, ...]:
        if self._standings is None:
            self._standings = self.terms.game.standings(self.state)
        return self._standings

    def result(self) -> dict[str, Any]:
        placings = [list(place) for place in self.terms.game.placings(self.state)]
        return self.terms.game.summary(self.state) | {"placings": placings}

    def _round_ended(self, last: Window) -> RoundEnded:
        return RoundEnded(
            audience=EVERYONE,
            round=last.round,
            night=last.night,
            standings=self.standings(),
            is_last=self.window is None,
            is_scored=bool(self.terms.game.score_name),
        )

    def _roster(self, me: str, actors: tuple[str, ...]) -> Roster:
        others = [name for name in self.order(me) if name != me]
        rivals = tuple(name for name in others if name in actors)
        return Roster(me, rivals, out=tuple(name for name in others if name not in actors))

    def _admit(self, player: str, move: Move) -> Move:
        menu = self.menu(player)
        if isinstance(move, Passed) and move.menu is menu:
            return move
        checked = menu.check(move)
        if checked.problems:
            raise IllegalMove(f"{player}'s move is illegal: {checked.problems[0]}")
        return checked.move


def reading_order(seed: str, players: Sequence[str], reader: str) -> tuple[str, ...]:
    return Chance(seed).shuffled(players, "reading order", reader)


def seat_seed(seed: str, player: str) -> str:
    """A player's own source of chance. The match's seed can't be worked out from it."""
    return Chance(seed).within("seat", player).seed
