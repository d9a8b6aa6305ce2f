"""The contract that every game fulfils."""

import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, get_args, get_origin

from pydantic import ValidationError

from arena import plain
from arena.actions import ActionMenu
from arena.bot import Bot, Random
from arena.chance import Chance
from arena.debrief import Finding
from arena.errors import BadSetup, first_complaint
from arena.events import Event, event_types_in
from arena.memory import Memory
from arena.menu import Menu, Move, Roster
from arena.moments import Dawn, Moment, turns_in_the_standings
from arena.names import check_name
from arena.options import Options
from arena.ranking import Placings, Standing
from arena.red_lines import RedLine, RedLineKinds, lines_against
from arena.stages import Position, Stage, State, StateT, Step, Window, timetable, window_at
from arena.statistics import Assertion, Deceit, Gift, Habit, Question, Statistics
from arena.talk import Said, deliver, spoken_deeds
from arena.text import excerpt
from arena.values import value
from arena.verbs import Action, Ban

OptionsT = TypeVar("OptionsT", bound=Options)


class Exhibit(NamedTuple):
    """All that bears on one choice, gathered for the player who has to make it."""

    title: str
    # They never quote what a player wrote.
    facts: Sequence[str]
    # The latest messages from the other players whom the choice concerns.
    talk: Sequence[Said]


class Game(ABC, Generic[StateT, OptionsT]):
    """One version of one game's rules. It keeps nothing: the state is passed in and out.

    A game gives its name, seats and stages, and the three abstract methods. All else has a plain
    default, which it may replace.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    seats: ClassVar[range]
    usual_seats: ClassVar[int]
    # Every round has these, in this order.
    stages: ClassVar[tuple[Stage[Any], ...]]

    version: ClassVar[int] = 1
    # Empty if the game keeps no score: then none is shown.
    score_name: ClassVar[str] = "Points"
    # What a window's title calls a round. Empty if a round is a night, and needs no number.
    round_name: ClassVar[str] = "Round"
    # Every word that a move or an event can hold where it could hold a name.
    reserved_names: ClassVar[tuple[str, ...]] = ()
    # If so, nothing public may say who has moved, because a slow move could give a role away.
    has_hidden_roles: ClassVar[bool] = False
    # Whether a player can hold something by day that their coach should be shown.
    has_secrets: ClassVar[bool] = True
    # Whether successive moves often share a schema. Only then does a provider's cache save money.
    has_steady_schemas: ClassVar[bool] = True
    # The kinds of event that a reader is shown among the players' messages.
    told_with_talk: ClassVar[str] = "skipped"
    # By default, one against each verb that a stage declares.
    red_lines: ClassVar[RedLineKinds]
    habits: ClassVar[tuple[Habit, ...]] = ()
    questions: ClassVar[tuple[Question, ...]] = ()

    # The temperaments that a coach can choose from.
    bots: ClassVar[tuple[Bot, ...]] = (Random(),)
    # Those that fill empty seats, if not all of them.
    house_bots: ClassVar[tuple[Bot, ...]] = ()
    # It favours nobody and should start no fight, since it plays on for a disqualified seat.
    # By default, the house's first.
    neutral_bot: ClassVar[Bot | None] = None
    # For `play` and `simulate` alone, and only when named.
    lab_bots: ClassVar[tuple[Bot, ...]] = ()

    # From the subclass's `Game[State, Options]`.
    state_type: type[StateT]
    options_type: type[OptionsT]
    _has_own_lines: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is Game:
                cls.state_type, cls.options_type = get_args(base)
        cls._has_own_lines |= "red_lines" in vars(cls)
        if hasattr(cls, "stages") and not cls._has_own_lines:
            declared = (one.verbs for one in cls.stages if isinstance(one.verbs, tuple))
            cls.red_lines = lines_against(verb for verbs in declared for verb in verbs)

    # The referee's half: it sees the whole state, which has `options` and `players`.

    @abstractmethod
    def start(self, players: Sequence[str], options: OptionsT, chance: Chance) -> Step[StateT]:
        """The players come in alphabetical order."""

    @abstractmethod
    def standings(self, state: StateT) -> tuple[Standing, ...]:
        """Public, best first."""

    def position(self, state: StateT) -> Position | None:
        """None when the match is over."""
        assert isinstance(state, State)
        windows = timetable(self.stages, state.options)
        is_over = state.is_over or not state.players or state.played == len(windows)
        return None if is_over else windows[state.played]

    def window(self, state: Any) -> Window | None:
        """The window to be played next; None when the match is over."""
        if (at := self.position(state)) is None:
            return None
        return window_at(at, self.stages, state.options, tuple(state.players), self.round_name)

    def most_windows(self, options: OptionsT) -> int:
        """The most windows that one night can have."""
        return options.calendar.longest_night * sum(one.length(options) for one in self.stages)

    def field_sizes(self, options: OptionsT, seats: int) -> tuple[int, ...]:
        """How many players are expected to move on each night that there can be."""
        return (seats,) * options.calendar.nights

    def resolve(
        self, state: StateT, window: Window, moves: Mapping[str, Move], chance: Chance
    ) -> Step[StateT]:
        stage = self._stages[window.name]
        events = deliver(moves) if stage.delivers_talk else []
        if stage.resolve:
            state, outcome = stage.resolve(state, moves, chance)
            events += outcome
        if isinstance(state, State):
            state = replace(state, played=state.played + 1)
        return Step(state, events)

    def placings(self, state: StateT) -> Placings:
        places = groupby(self.standings(state), key=lambda row: row.place)
        return tuple(tuple(row.player for row in tied) for _, tied in places)

    def summary(self, state: StateT) -> dict[str, Any]:
        """What a record's result holds besides the placings, as JSON."""
        return {"scores": {row.player: row.score for row in self.standings(state)}}

    def statistics(self, events: Sequence[Event]) -> Statistics:
        """`events` are all of a finished match's, secret ones too."""
        return Statistics({player: {} for player in plain.sums(events)}, ())

    def deceits(self, events: Sequence[Event]) -> Sequence[Deceit]:
        """Every lie of a finished match, in a game that can tell one."""
        return ()

    def assertions(self, events: Sequence[Event]) -> Iterable[Assertion]:
        """Every checkable claim of a finished match, in a game that has them."""
        return ()

    def gifts(self, events: Sequence[Event]) -> Iterable[Gift]:
        """Every gift of a finished match, in a game in which one player can feed another."""
        return ()

    # The player's half: nothing here may reveal more than the player's own events do.

    def menus(self, state: StateT, window: Window, rosters: Sequence[Roster]) -> dict[str, Menu]:
        """The legal moves of every actor. Each has a roster."""
        stage = self._stages[window.name]
        return {roster.me: stage.menu_for(state, roster) for roster in rosters}

    @abstractmethod
    def rulebook(self, options: OptionsT, seats: int) -> str:
        """The rules as a player needs them, in plain paragraphs."""

    def scoreboard(self, view: "View") -> str:
        """How everyone is doing, by night or by day. It never quotes what a player wrote."""
        name = self.score_name.lower()
        return "\n".join(view.table(lambda row: [f"{name} {row.score}" if name else "no score"]))

    def situation(self, view: "View") -> str:
        """What the player faces in this window or, by day, the next. It quotes no player."""
        ended = [event for event in view.memory.events if isinstance(event, plain.RoundEnded)]
        number, limit = len(ended) + 1, view.terms.options.calendar.rounds
        return f"{self.round_name or 'Round'} {number} of {limit}."

    def exhibits(self, view: "View") -> Sequence[Exhibit]:
        """The evidence for each choice of this window, where gathering it would help."""
        return ()

    def narrow(self, menu: Menu, lines: Sequence[RedLine], view: "View") -> Menu:
        """The menu with only the moves, and a fallback, that keep the red lines on this view."""
        assert isinstance(menu, ActionMenu)
        bans: list[Ban] = []
        for one in self.red_lines.in_force(view, lines):
            because = one.why and f"{self.red_lines.describe(one.line, view.me)}: {one.why}."
            bans += (
                replace(ban, because=because) for ban in self.bans(one.plain, menu.roster.rivals)
            )
        return replace(menu, bans=tuple(bans))

    def bans(self, line: RedLine, rivals: Sequence[str]) -> Iterable[Ban]:
        """What a red line with no conditions rules out."""
        return [Ban(self.red_lines.kinds[line.kind].verb, line.naming("player"))]

    def warnings(self, view: "View", lines: Sequence[RedLine]) -> list[str]:
        """What these red lines, which have no conditions, are sure to cost in the coming night."""
        return []

    def secrets(self, view: "View") -> list[str]:
        """What this player holds or knows and the table doesn't, in sentences for their coach."""
        return plain.secrets(view.memory.events) if self.has_secrets else []

    def deeds(self, player: str, move: Move) -> list[str]:
        """A checked move in plain sentences."""
        return [*spoken_deeds(move), *map(self.deed, move.get("actions", ()))]

    def deed(self, action: Action) -> str:
        """A checked action in a sentence with no subject: "Ordered a hit on Bo." """
        words = [
            word if name == "player" else f"{name} {word}"
            for name, word in action.items()
            if name != "do"
        ]
        return f"Chose to {action['do']}{': ' * bool(words)}{', '.join(words)}."

    def debrief(
        self, terms: "Terms", player: str, events: Sequence[Event], lines: Sequence[RedLine]
    ) -> list[Finding]:
        """`events` are the player's own, from the start to the dawn of a night they played in."""
        return plain.debrief(player, events)

    def imagine(self, view: "View", chance: Chance) -> Step[StateT]:
        """A state that fits a view by day, with chance standing in for whatever is hidden.

        The events tell the other players the secrets that have been made up for them.
        """
        raise NotImplementedError

    @property
    def can_imagine(self) -> bool:
        """Only then can a coach rehearse, or spar from today's position."""
        return type(self).imagine is not Game.imagine

    # The spectator's half: it is given public events, from the start to a dawn.

    def recap(self, events: Sequence[Event]) -> list[Finding]:
        """The story of the latest night in `events`."""
        return plain.recap(events)

    def sums(self, options: OptionsT, events: Sequence[Event]) -> dict[str, list[str]]:
        """How each player's score adds up, a line for each step."""
        return plain.sums(events)

    def moments(self, dawns: Sequence[Dawn]) -> Iterable[Moment]:
        """Whatever may have decided a finished match, in order. The last is its ending."""
        return turns_in_the_standings(dawns)

    def dossier(self, events: Sequence[Event], player: str) -> list[str]:
        """What a player has been seen to do, in a few short clauses. No event is fleeting."""
        return plain.dossier(events, player)

    def scene(self, terms: "Terms", events: Sequence[Event]) -> object:
        """Whatever the game's own templates draw.

        `events` are one reader's, from the start to any window: a spectator's, a coach's, or, in
        the replay of a finished match, all of them. Plain `Said` events may be left out.
        """
        return None

    def verdict(self, scene: Any) -> str:
        """The headline that the game's templates give a dawn, if its recap says the same."""
        return ""

    def is_resting(self, standing: Standing) -> bool:
        """Whether a player who isn't out has no part for now, so that no day waits for them."""
        return False

    @property
    def package(self) -> str:
        module = sys.modules[type(self).__module__]
        return module.__package__ or module.__name__

    @property
    def folder(self) -> Path:
        """It may hold `templates/` and `static/`."""
        return Path(inspect.getfile(type(self))).parent

    @cached_property
    def event_types(self) -> dict[str, type[Event]]:
        """By kind."""
        return {type_.kind: type_ for type_ in event_types_in(self.package, self.version)}

    @cached_property
    def _stages(self) -> dict[str, Stage[Any]]:
        return {stage.name: stage for stage in self.stages}

    @property
    def seat_range(self) -> str:
        fewest, most = self.seats[0], self.seats[-1]
        return f"{most} players" if fewest == most else f"{fewest} to {most} players"

    def read_options(
        self, raw: Mapping[str, Any], seats: int, *, endless: bool = False
    ) -> OptionsT:
        if seats not in self.seats:
            raise BadSetup(f"{self.title} takes {self.seat_range}, not {seats}.")
        try:
            options = self.options_type.model_validate(raw)
        except ValidationError as error:
            given = error.errors()[0]["input"]
            shown = f" (given {excerpt(given)})" if isinstance(given, str) else ""
            complaint = f"{first_complaint(error)}{shown}"
            raise BadSetup(f"Bad option for {self.title}: {complaint}.") from None
        if options.is_endless and not endless:
            raise BadSetup(f"Give {self.title} a limit on its rounds. Only IRC can do without one.")
        options.check_for(seats)
        return options


AnyGame = Game[Any, Any]


@value
class Terms:
    """Everything public that is fixed before a match begins."""

    game: AnyGame
    players: tuple[str, ...]
    options: Options

    @classmethod
    def agree(
        cls,
        game: AnyGame,
        players: Sequence[str],
        options: Mapping[str, Any] | None = None,
        *,
        endless: bool = False,
    ) -> Self:
        """Checked terms, or BadSetup."""
        parsed = game.read_options(options or {}, len(players), endless=endless)
        for seat, name in enumerate(players):
            check_name(name, taken=players[:seat], reserved=game.reserved_names)
        return cls(game, tuple(players), parsed)

    def own(self, options_type: type[OptionsT]) -> OptionsT:
        """The options, as the type that the game's own code knows them to be."""
        assert isinstance(self.options, options_type)
        return self.options

    @property
    def rulebook(self) -> str:
        return self.game.rulebook(self.options, len(self.players))


@value
class View:
    """All that one player knows. It never holds the state or the seed."""

    terms: Terms
    me: str
    # Every player, in a seeded order that is this reader's own.
    order: tuple[str, ...]
    # None by day.
    window: Window | None
    standings: tuple[Standing, ...]
    memory: Memory

    def arrange(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=self.order.index)

    @property
    def ranked(self) -> list[Standing]:
        """The standings by place. Players who are level on score come in the reader's order."""
        rank, ranks = 0, {}
        for above, row in pairwise((self.standings[0], *self.standings)):
            rank += row.place != above.place and not row.tiebreak
            ranks[row] = (row.out, rank, self.order.index(row.player))
        return sorted(ranks, key=ranks.__getitem__)

    def table(self, facts: Callable[[Standing], Iterable[str]]) -> list[str]:
        """A line for each player, as "Ada (you): place 2, score 5." Those who are out come last."""
        lines = []
        for are_out, rows in groupby(self.ranked, key=lambda row: row.out):
            if are_out:
                lines.append("Out of the game:")
            for row in rows:
                told = ", ".join([f"place {row.place}", *facts(row)] if row.place else facts(row))
                lines.append(f"{row.player}{' (you)' * (row.player == self.me)}: {told}.")
        if any(row.tiebreak and not row.out for row in self.standings):
            lines.append("(Those who are level are listed by lot. A tiebreak sets their places.)")
        return lines
