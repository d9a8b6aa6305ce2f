"""What the referee keeps between windows."""

from collections.abc import Sequence
from dataclasses import field
from enum import StrEnum

from arena.games.pact.claims import Told
from arena.games.pact.events import Eliminated, Revealed, Scored
from arena.games.pact.rules import Choice, PactOptions, Trio
from arena.names import alphabetical
from arena.stages import Position
from arena.values import value


class StageName(StrEnum):
    TALK = "talk"
    HUDDLE = "huddle"
    COMMIT = "commit"
    OVER = "over"


@value
class Tally:
    """One player's score so far, with all that a tiebreak asks for."""

    player: str
    total: int = 0
    latest: int = 0
    betrayals: int = 0


@value
class Signature:
    trio: Trio
    # In the list as written, dropped trios included.
    place: int


@value
class Night:
    """All that dawn wipes."""

    stage: StageName = StageName.TALK
    talked: int = 0
    sealed: tuple[Trio, ...] = ()
    signed: dict[str, tuple[Signature, ...]] = field(default_factory=dict)
    refused: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # Those who have said or signed something. Nobody else consents at last call.
    present: tuple[str, ...] = ()
    huddled: int = 0
    # The huddle's promises that stand, and every one that has been made, oldest first.
    promises: dict[str, dict[str, Choice]] = field(default_factory=dict)
    promised: tuple[Told, ...] = ()

    @property
    def window(self) -> int:
        """The one being played, counting from 0."""
        return self.talked + self.huddled


@value
class ScoredRound:
    pacts: tuple[Revealed, ...]
    scored: Scored
    # First out first.
    cut: tuple[Eliminated, ...]


@value
class State:
    options: PactOptions
    cuts: tuple[int, ...]
    # In alphabetical order, so that seats can't matter.
    living: tuple[Tally, ...]
    # First out first.
    out: tuple[Tally, ...] = ()
    dawns: tuple[ScoredRound, ...] = ()
    night: Night = field(default_factory=Night)
    # From messages, oldest first; and, after their dawn, the huddle's replaced promises.
    claims: tuple[Told, ...] = ()

    def at(self, night: Night, told: Sequence[Told] = ()) -> "State":
        """Later in the same round, with these claims added."""
        claims = (*self.claims, *told) if told else self.claims
        return type(self)(self.options, self.cuts, self.living, self.out, self.dawns, night, claims)

    @property
    def position(self) -> Position | None:
        night = self.night
        if night.stage is StageName.HUDDLE:
            return Position(self.round, night.stage, night.huddled, self.huddle_windows)
        if night.stage is StageName.TALK:
            return Position(self.round, night.stage, night.talked)
        return None if night.stage is StageName.OVER else Position(self.round, night.stage)

    @property
    def round(self) -> int:
        return len(self.dawns) + 1

    @property
    def huddle_windows(self) -> int:
        """The most that tonight's huddle can have, once talk is over."""
        return self.options.huddle_windows + self.options.talk_windows - self.night.talked

    @property
    def players(self) -> list[str]:
        return [tally.player for tally in self.living]

    @property
    def banned(self) -> list[Trio]:
        return [pact.trio for pact in self.dawns[-1].pacts] if self.dawns else []


def opening_state(players: Sequence[str], options: PactOptions, kind: type[State] = State) -> State:
    living = tuple(Tally(player) for player in alphabetical(players))
    return kind(options, options.cuts_for(len(players)), living)
