"""Everything that can happen in a match of Pact."""

from typing import ClassVar

from arena.events import Arrange, Event
from arena.games.pact.claims import Claim, Mark
from arena.games.pact.rules import Choice, Trio
from arena.talk import Said
from arena.text import counted, listed, quoted
from arena.values import named_value, value


@named_value
class Offered(Event):
    kind: ClassVar[str] = "offered"
    fleeting: ClassVar[bool] = True
    summarised: ClassVar[bool] = True

    signer: str
    trio: Trio

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.signer} signed for a pact of {listed(arrange(self.trio))}."


@named_value
class Withdrew(Event):
    kind: ClassVar[str] = "withdrew"
    fleeting: ClassVar[bool] = True
    summarised: ClassVar[bool] = True

    signer: str
    trio: Trio

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.signer} withdrew from a pact of {listed(arrange(self.trio))}."


@named_value
class Refused(Event):
    kind: ClassVar[str] = "refused"
    fleeting: ClassVar[bool] = True
    summarised: ClassVar[bool] = True

    player: str
    rivals: tuple[str, ...]

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} refuses {listed(arrange(self.rivals))} at last call."


@named_value
class Dropped(Event):
    kind: ClassVar[str] = "dropped"
    fleeting: ClassVar[bool] = True

    signer: str
    place: int
    reason: str

    def narrate(self, arrange: Arrange) -> str:
        return f"Trio {self.place} on {self.signer}'s list was dropped: {self.reason}"


@named_value
class Held(Event):
    kind: ClassVar[str] = "held"
    fleeting: ClassVar[bool] = True

    trio: Trio
    reach: int
    reach_with_it: int

    def narrate(self, arrange: Arrange) -> str:
        return (
            f"The pact of {listed(arrange(self.trio))} is held: it would leave the table room for"
            f" {counted(self.reach_with_it, 'pact')}, not {self.reach}."
        )


@named_value
class Sealed(Event):
    kind: ClassVar[str] = "sealed"
    fleeting: ClassVar[bool] = True

    trio: Trio
    at_last_call: bool

    def narrate(self, arrange: Arrange) -> str:
        how = "Sealed at last call" if self.at_last_call else "Sealed"
        return f"{how}: {listed(arrange(self.trio))}."


@named_value
class Promised(Event):
    kind: ClassVar[str] = "promised"
    fleeting: ClassVar[bool] = True

    player: str
    trio: Trio
    choice: Choice

    def narrate(self, arrange: Arrange) -> str:
        others = arrange(name for name in self.trio if name != self.player)
        return f"{self.player} promised {listed(others)} to {self.choice}."


@named_value
class Claimed(Said):
    """A message that carries a claim."""

    kind: ClassVar[str] = "claimed"

    claim: Claim

    def narrate(self, arrange: Arrange) -> str:
        return f"{Said.narrate(self, arrange)} Claim: {self.claim.narrate(arrange)}."


@named_value
class Marked(Event):
    """The verdict on a message's claim."""

    kind: ClassVar[str] = "marked"
    summarised: ClassVar[bool] = True

    round: int
    claimant: str
    # Empty for a claim made in public.
    listeners: tuple[str, ...]
    told_in: int
    claim: Claim
    mark: Mark

    def narrate(self, arrange: Arrange) -> str:
        to = listed(arrange(self.listeners)) if self.listeners else "everyone"
        return f"{self.mark}: {self.claimant} told {to} that {self.claim.narrate(arrange)}."


@value
class Play:
    """One member's part in a revealed pact."""

    player: str
    choice: Choice
    points: int
    defaulted: bool
    promise: Choice | None

    @property
    def kept_promise(self) -> bool:
        return not self.defaulted and self.promise is self.choice

    @property
    def broke_promise(self) -> bool:
        return not self.defaulted and self.promise not in (None, self.choice)

    @property
    def mark(self) -> Mark | None:
        """Of the huddle's promise, if there was one."""
        if self.promise is None:
            return None
        if self.defaulted:
            return Mark.VOID
        return Mark.LIE if self.broke_promise else Mark.TRUE

    @property
    def remark(self) -> str:
        if self.defaulted:
            return "default"
        if self.promise is None:
            return ""
        return "promise broken" if self.broke_promise else "promise kept"


@named_value
class Revealed(Event):
    kind: ClassVar[str] = "revealed"

    round: int
    plays: tuple[Play, Play, Play]

    @property
    def trio(self) -> Trio:
        first, second, third = self.plays
        return first.player, second.player, third.player

    def play_of(self, player: str) -> Play:
        return self.plays[self.trio.index(player)]

    def narrate(self, arrange: Arrange) -> str:
        told = {
            play.player: f"{play.player} {play.choice} {play.points:+}"
            + (f" ({play.remark})" if play.remark and not play.kept_promise else "")
            for play in self.plays
        }
        return f"Round {self.round} pact: {', '.join(told[name] for name in arrange(told))}."


@named_value
class LastWord(Said):
    """The line that a player adds to their commit."""

    kind: ClassVar[str] = "last_word"

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.speaker} at dawn: {quoted(self.text)}"


@value
class Score:
    player: str
    pact_points: int
    missing: int
    score: int
    total: int


@named_value
class Scored(Event):
    kind: ClassVar[str] = "scored"

    round: int
    multiplier: int
    scores: tuple[Score, ...]

    def narrate(self, arrange: Arrange) -> str:
        told = {
            row.player: f"{row.player} {row.score:+}"
            + (f" ({counted(row.missing, 'pact')} missing)" if row.missing else "")
            for row in self.scores
        }
        return f"Round {self.round} scores: {', '.join(told[name] for name in arrange(told))}."


@named_value
class Eliminated(Event):
    kind: ClassVar[str] = "eliminated"

    round: int
    player: str
    # The lowest player who stayed in.
    behind: str
    decided_by: str

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} is out, behind {self.behind} on {self.decided_by}."


@named_value
class Shortage(Event):
    kind: ClassVar[str] = "shortage"

    round: int
    room: int
    needed: int

    def narrate(self, arrange: Arrange) -> str:
        return (
            f"With last round's trios banned, round {self.round} has room for only {self.room} of"
            f" the {self.needed} pacts that would fill every slot."
        )


@named_value
class Won(Event):
    kind: ClassVar[str] = "won"

    player: str
    total: int
    ahead_of: str
    decided_by: str

    def narrate(self, arrange: Arrange) -> str:
        return (
            f"{self.player} wins with {counted(self.total, 'point')}, ahead of {self.ahead_of} on"
            f" {self.decided_by}."
        )


EVENT_TYPES = (
    Said,
    Claimed,
    Offered,
    Withdrew,
    Refused,
    Dropped,
    Held,
    Sealed,
    Promised,
    Revealed,
    LastWord,
    Marked,
    Scored,
    Eliminated,
    Shortage,
    Won,
)
