"""A round is a row of stages. From them follow a game's windows and its menus."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import dropwhile
from typing import Any, Final, Generic, NamedTuple, TypeVar

from arena.actions import ActionMenu
from arena.chance import Chance
from arena.events import Event
from arena.menu import Menu, Move, Roster
from arena.options import Options
from arena.values import named_value, value
from arena.verbs import Verb, Word

StateT = TypeVar("StateT")

# An argument of a stage's verb that names any rival who is still in.
RIVAL: Final = Word("player", ())


@named_value
class State:
    """A base for a game's state. The engine then counts its windows, and marks each round's end.

    A game whose stages can end early keeps its own count, and overrides `Game.position`.
    """

    options: Options
    # Those who still move. The standings must mark the rest as out.
    players: tuple[str, ...]
    # The windows that have closed.
    played: int = 0
    # Set it to end the match before its last round.
    is_over: bool = False


class Step(NamedTuple, Generic[StateT]):
    state: StateT
    events: Sequence[Event]


class Position(NamedTuple):
    """How far a match has got."""

    round: int
    stage: str
    # That stage's windows which have closed.
    closed: int = 0
    # How many it has in this round, if not as many as it declares.
    windows: int | None = None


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


@dataclass(frozen=True, eq=False)
class Stage(Generic[StateT]):
    """Part of every round. With only a name, it is one window of talk."""

    name: str
    # Plays one checked move from every actor. They come in an order drawn by lot.
    resolve: Callable[[StateT, Mapping[str, Move], Chance], Step[StateT]] | None = None
    # What can be done besides talk: the same for all, or worked out for each player. It must rest
    # on nothing that its player hasn't been told.
    verbs: tuple[Verb, ...] | Callable[[StateT, Roster], Iterable[Verb]] = ()
    # The most actions in one move.
    most: int = 1
    # The option that says how many windows it has, if not one.
    windows: str = ""
    # In a window's title, in place of its name.
    title: str = ""
    # In place of `verbs` and `most`, where more than they say depends on the player.
    menu: Callable[[StateT, Roster], Menu] | None = None
    # False if `resolve` makes the events for its messages.
    delivers_talk: bool = True

    def length(self, options: Options) -> int:
        return int(getattr(options, self.windows)) if self.windows else 1

    def menu_for(self, state: StateT, roster: Roster) -> Menu:
        if self.menu:
            return self.menu(state, roster)
        if callable(self.verbs):
            verbs = tuple(_aimed(verb, roster) for verb in self.verbs(state, roster))
            return ActionMenu(roster, verbs, self.most)
        return _declared_menu(self, roster)


@lru_cache(maxsize=256)
def timetable(stages: tuple[Stage[Any], ...], options: Options) -> tuple[Position, ...]:
    """Every window of a match in which no stage ends early."""
    return tuple(
        Position(round_, stage.name, closed)
        for round_ in range(1, options.calendar.rounds + 1)
        for stage in stages
        for closed in range(stage.length(options))
    )


@lru_cache(maxsize=1024)
def window_at(
    at: Position,
    stages: tuple[Stage[Any], ...],
    options: Options,
    actors: tuple[str, ...],
    round_name: str,
) -> Window:
    stage, *later = dropwhile(lambda stage: stage.name != at.stage, stages)
    calendar, windows = options.calendar, at.windows or stage.length(options)
    title = stage.title or stage.name
    title += f" {at.closed + 1} of {windows}" if stage.windows else ""
    ends_round = at.closed + 1 == windows and not any(one.length(options) for one in later)
    return Window(
        night=calendar.night_of(at.round),
        round=at.round,
        name=stage.name,
        title=f"{round_name} {at.round}, {title}" if round_name else title,
        actors=actors,
        ends_night=ends_round and calendar.ends_night(at.round),
    )


@lru_cache(maxsize=1024)
def _declared_menu(stage: Stage[Any], roster: Roster) -> ActionMenu:
    assert isinstance(stage.verbs, tuple)
    verbs = tuple(_aimed(verb, roster) for verb in stage.verbs)
    return ActionMenu(roster, verbs, stage.most if verbs else 0)


def _aimed(verb: Verb, roster: Roster) -> Verb:
    """The verb, with this player's rivals in place of `RIVAL`."""
    if RIVAL not in verb.arguments:
        return verb
    rival = replace(RIVAL, among=roster.rivals)
    return replace(verb, arguments=tuple(rival if one is RIVAL else one for one in verb.arguments))
