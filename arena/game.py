"""The contract that every game fulfils."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from arena.chance import Chance
from arena.debrief import Finding
from arena.errors import BadSetup, first_complaint
from arena.events import Event
from arena.memory import Memory
from arena.menu import Menu, Move
from arena.moments import Dawn, Moment, turns_in_the_standings
from arena.names import check_name
from arena.ranking import Placings, Standing
from arena.red_lines import RedLine, RedLineKinds
from arena.statistics import Assertion, Deceit, Gift, Habit, Question, Statistics
from arena.talk import Said
from arena.text import excerpt, unambiguous
from arena.values import value


class Options(BaseModel):
    """A game's tunable rules. Every field has a default, and a description for its flag."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_true_as_one(cls, given: object, info: ValidationInfo) -> object:
        if (
            isinstance(given, bool)
            and cls.model_fields[str(info.field_name)].annotation is not bool
        ):
            raise ValueError("Input should not be true or false")
        return given

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_ambiguous_numbers(cls, given: object) -> object:
        for part in given if isinstance(given, list | tuple) else [given]:
            if isinstance(part, str):
                unambiguous(part)
        return given

    @property
    def is_endless(self) -> bool:
        """Whether the players could keep a match going for ever."""
        return False

    def check_for(self, seats: int) -> None:
        """Raise BadSetup if these options can't be played by so many."""


StateT = TypeVar("StateT")
OptionsT = TypeVar("OptionsT", bound=Options)


@value
class Window:
    """One sealed move from each actor, all resolved together."""

    night: int
    round: int
    name: str
    # Unique within its night, and at most 40 characters.
    title: str
    actors: tuple[str, ...]
    # Resolving it brings the dawn, so a slow table holds it until the advertised time. A match
    # that is decided early may end on any window.
    ends_night: bool


class Step(NamedTuple, Generic[StateT]):
    state: StateT
    events: Sequence[Event]


class Exhibit(NamedTuple):
    """All that bears on one choice, gathered for the player who has to make it."""

    title: str
    # They never quote what a player wrote.
    facts: Sequence[str]
    # The latest messages from the other players whom the choice concerns.
    talk: Sequence[Said]


class Game(ABC, Generic[StateT, OptionsT]):
    """One version of one game's rules. It keeps nothing: the state is passed in and out."""

    name: ClassVar[str]
    version: ClassVar[int]
    title: ClassVar[str]
    # Empty if the game keeps no score: then none is shown.
    score_name: ClassVar[str]
    seats: ClassVar[range]
    usual_seats: ClassVar[int]
    # Every word that a move or an event can hold where it could hold a name.
    reserved_names: ClassVar[tuple[str, ...]] = ()
    # If so, nothing public may say who has moved, because a slow move could give a role away.
    has_hidden_roles: ClassVar[bool] = False
    # Whether successive moves often share a schema. Only then does a provider's cache save money.
    has_steady_schemas: ClassVar[bool] = True

    options_type: type[OptionsT]
    state_type: type[StateT]
    event_types: ClassVar[tuple[type[Event], ...]]
    # The kinds of event that a reader is shown among the players' messages.
    told_with_talk: ClassVar[str] = ""
    red_lines: ClassVar[RedLineKinds]
    habits: ClassVar[tuple[Habit, ...]]
    questions: ClassVar[tuple[Question, ...]]

    # The referee's half: it sees the whole state.

    @abstractmethod
    def start(self, players: Sequence[str], options: OptionsT, chance: Chance) -> Step[StateT]: ...

    @abstractmethod
    def window(self, state: StateT) -> Window | None:
        """The window to be played next; None when the match is over."""

    @abstractmethod
    def most_windows(self, options: OptionsT) -> int:
        """The most windows that one night can have."""

    @abstractmethod
    def field_sizes(self, options: OptionsT, seats: int) -> tuple[int, ...]:
        """How many players are expected to move on each night that there can be."""

    @abstractmethod
    def resolve(self, state: StateT, moves: Mapping[str, Move], chance: Chance) -> Step[StateT]:
        """Play one checked move from every actor. They come in an order drawn by lot."""

    @abstractmethod
    def standings(self, state: StateT) -> tuple[Standing, ...]:
        """Public, best first."""

    def placings(self, state: StateT) -> Placings:
        places = groupby(self.standings(state), key=lambda row: row.place)
        return tuple(tuple(row.player for row in tied) for _, tied in places)

    @abstractmethod
    def summary(self, state: StateT) -> dict[str, Any]:
        """What a record's result holds besides the placings, as JSON."""

    @abstractmethod
    def statistics(self, events: Sequence[Event]) -> Statistics:
        """`events` are all of a finished match's, secret ones too."""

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

    @abstractmethod
    def menus(self, state: StateT, orders: Mapping[str, tuple[str, ...]]) -> dict[str, Menu]:
        """The legal moves of each actor in `orders`, with any names in that actor's own order."""

    @abstractmethod
    def rulebook(self, options: OptionsT, seats: int) -> str:
        """The rules as a player needs them, in plain paragraphs."""

    @abstractmethod
    def scoreboard(self, view: "View") -> str:
        """How everyone is doing, by night or by day. It never quotes what a player wrote."""

    @abstractmethod
    def situation(self, view: "View") -> str:
        """What the player faces in this window, in a few lines that quote no player."""

    def exhibits(self, view: "View") -> Sequence[Exhibit]:
        """The evidence for each choice of this window, where gathering it would help."""
        return ()

    @abstractmethod
    def narrow(self, menu: Menu, lines: Sequence[RedLine], view: "View") -> Menu:
        """The menu with only the moves, and a fallback, that keep the red lines on this view."""

    def warnings(self, view: "View", lines: Sequence[RedLine]) -> list[str]:
        """What these red lines, which have no conditions, are sure to cost in the coming night."""
        return []

    def secrets(self, view: "View") -> list[str]:
        """What this player holds or knows and the table doesn't, in sentences for their coach."""
        return []

    @abstractmethod
    def deeds(self, player: str, move: Move) -> list[str]:
        """A checked move in plain sentences."""

    @abstractmethod
    def debrief(
        self, terms: "Terms", player: str, events: Sequence[Event], lines: Sequence[RedLine]
    ) -> list[Finding]:
        """`events` are the player's own, from the start to the dawn of a night they played in."""

    @abstractmethod
    def imagine(self, view: "View", chance: Chance) -> Step[StateT]:
        """A state that fits a view by day, with chance standing in for whatever is hidden.

        The events tell the other players the secrets that have been made up for them.
        """

    # The spectator's half: it is given public events, from the start to a dawn.

    @abstractmethod
    def recap(self, events: Sequence[Event]) -> list[Finding]:
        """The story of the latest night in `events`."""

    @abstractmethod
    def sums(self, options: OptionsT, events: Sequence[Event]) -> dict[str, list[str]]:
        """How each player's score adds up, a line for each step."""

    def moments(self, dawns: Sequence[Dawn]) -> Iterable[Moment]:
        """Whatever may have decided a finished match, in order. The last is its ending."""
        return turns_in_the_standings(dawns)

    def dossier(self, events: Sequence[Event], player: str) -> list[str]:
        """What a player has been seen to do, in a few short clauses. No event is fleeting."""
        return []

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
