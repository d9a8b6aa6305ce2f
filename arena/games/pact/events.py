"""Everything that can happen in a match of Pact."""

from typing import Final

from arena.events import Arrange, Event
from arena.games.pact.claims import Claim, Mark
from arena.games.pact.rules import Choice, Trio, partners
from arena.talk import Said
from arena.text import counted, listed, quoted, signed
from arena.values import named_value, value

SINCE_2: Final = range(2, 1_000)


@named_value
class Offered(Event):
    fleeting = True
    summarised = True

    signer: str
    trio: Trio

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.signer} signed for a pact of {listed(arrange(self.trio))}."


@named_value
class Withdrew(Event):
    fleeting = True
    summarised = True

    signer: str
    trio: Trio

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.signer} withdrew from a pact of {listed(arrange(self.trio))}."


@named_value
class Refused(Event):
    fleeting = True
    summarised = True

    player: str
    rivals: tuple[str, ...]

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} refuses {listed(arrange(self.rivals))} at last call."


@named_value
class Dropped(Event):
    fleeting = True

    signer: str
    place: int
    reason: str

    def narrate(self, arrange: Arrange) -> str:
        return f"Trio {self.place} on {self.signer}'s list was dropped: {self.reason}"


@named_value
class Held(Event):
    """Told again after each window for as long as it stands. Its names are public knowledge."""

    versions = SINCE_2
    fleeting = True

    trio: Trio
    reach: int
    # As it was at the trio's turn. The pacts that sealed after that may have lowered it.
    reach_with_it: int
    # Those who could still fill their slots, and with it couldn't, whatever anyone refuses.
    short: tuple[str, ...]
    # It is freed if two members refuse all of these, and sign no other trio. Empty if it can't be
    # tried again, because talk is over or a member's last slot has gone.
    freed_by_refusing: tuple[str, ...]

    @property
    def stands(self) -> bool:
        return bool(self.freed_by_refusing)

    def why(self, arrange: Arrange) -> str:
        short = f", with {listed(arrange(self.short))} short of pacts" if self.short else ""
        leaves = "stand, it would leave" if self.stands else "stood, it would have left"
        return (
            f"as everyone's lists {leaves} the table room for at most"
            f" {counted(self.reach_with_it, 'pact')}, not {self.reach}{short}"
        )

    def remedy(self, arrange: Arrange) -> str:
        """Only for a hold that stands."""
        return (
            f"It is freed if two of its members refuse {listed(arrange(self.freed_by_refusing))},"
            " and sign no other trio; a smaller change of lists may do."
        )

    def narrate(self, arrange: Arrange) -> str:
        pact, why = f"The pact of {listed(arrange(self.trio))}", self.why(arrange)
        if self.stands:
            return f"{pact} is held: {why}. {self.remedy(arrange)}"
        return f"{pact} was held: {why}."


@named_value
class Sealed(Event):
    fleeting = True

    trio: Trio
    at_last_call: bool

    @property
    def circle(self) -> Trio:
        return self.trio

    def narrate(self, arrange: Arrange) -> str:
        how = "Sealed at last call" if self.at_last_call else "Sealed"
        return f"{how}: {listed(arrange(self.trio))}."


@value
class Shortfall:
    player: str
    missing: int


@named_value
class LastCall(Event):
    """How talk ended, unless the players filled every slot by themselves."""

    versions = SINCE_2
    fleeting = True

    # Each has a `Sealed` of its own, just before this.
    sealed: tuple[Trio, ...]
    short: tuple[Shortfall, ...]
    # Talk ended before its last window, with no legal trio left.
    early: bool

    def narrate(self, arrange: Arrange) -> str:
        missing = {row.player: row.missing for row in self.short}
        short = listed(f"{name} by {counted(missing[name], 'pact')}" for name in arrange(missing))
        pacts = counted(len(self.sealed), "pact") if self.sealed else "no pact"
        how = "Talk is over: no legal trio is left" if self.early else f"Last call sealed {pacts}"
        return f"{how}. {f'Left short: {short}' if missing else 'Nobody is left short'}."


@named_value
class HuddleOpened(Event):
    versions = SINCE_2
    fleeting = True

    windows: int

    def narrate(self, arrange: Arrange) -> str:
        most = "one window" if self.windows == 1 else f"up to {self.windows} windows"
        return f"The huddle begins, and has {most}."


@named_value
class HuddleEnded(Event):
    """Only when it ends early."""

    versions = SINCE_2
    fleeting = True

    def narrate(self, arrange: Arrange) -> str:
        return "The huddle ends early: nobody said anything or changed a promise."


@named_value
class Promised(Event):
    fleeting = True

    player: str
    trio: Trio
    choice: Choice

    def narrate(self, arrange: Arrange) -> str:
        others = arrange(partners(self.trio, self.player))
        return f"{self.player} promised {listed(others)} to {self.choice}."


@named_value
class PromiseChanged(Promised):
    """A promise that replaces the opposite one."""

    versions = SINCE_2

    def narrate(self, arrange: Arrange) -> str:
        others = arrange(partners(self.trio, self.player))
        return (
            f"{self.player} now promises {listed(others)} to {self.choice}, in place of"
            f" {self.choice.opposite}."
        )


@named_value
class Claimed(Said):
    """A message that carries a claim."""

    claim: Claim

    def narrate(self, arrange: Arrange) -> str:
        return f"{Said.narrate(self, arrange)} Claim: {self.claim.narrate(arrange)}."


@named_value
class Marked(Event):
    """The verdict on a message's claim."""

    summarised = True

    round: int
    claimant: str
    # Empty for a claim made in public.
    listeners: tuple[str, ...]
    told_in: int
    claim: Claim
    mark: Mark

    def words(self, arrange: Arrange) -> str:
        return self.claim.narrate(arrange, is_past=self.told_in > self.claim.round)

    def narrate(self, arrange: Arrange) -> str:
        to = listed(arrange(self.listeners)) if self.listeners else "everyone"
        return f"{self.mark}: {self.claimant} told {to} that {self.words(arrange)}."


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
    def honored_as_promised(self) -> bool:
        return self.kept_promise and self.choice is Choice.HONOR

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
    round: int
    plays: tuple[Play, Play, Play]

    @property
    def trio(self) -> Trio:
        first, second, third = self.plays
        return first.player, second.player, third.player

    @property
    def circle(self) -> Trio:
        return self.trio

    def play_of(self, player: str) -> Play:
        return self.plays[self.trio.index(player)]

    def narrate(self, arrange: Arrange) -> str:
        told = {
            play.player: f"{play.player} {play.choice} {play.points:+}"
            # Nearly every HONOR was promised, so that goes without saying.
            + (f" ({play.remark})" if play.remark and not play.honored_as_promised else "")
            for play in self.plays
        }
        return f"Round {self.round} pact: {', '.join(told[name] for name in arrange(told))}."


@named_value
class Replaced(Event):
    """At dawn, a huddle's promise that gave way to the opposite one, and so is not marked."""

    versions = SINCE_2

    round: int
    player: str
    trio: Trio
    choice: Choice

    def narrate(self, arrange: Arrange) -> str:
        others = arrange(partners(self.trio, self.player))
        return (
            f"In round {self.round}'s huddle {self.player} had promised {listed(others)} to"
            f" {self.choice}, and changed it to {self.choice.opposite}."
        )


@named_value
class LastWord(Said):
    """The line that a player adds to their commit."""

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
    round: int
    multiplier: int
    scores: tuple[Score, ...]

    def narrate(self, arrange: Arrange) -> str:
        told = {
            row.player: f"{row.player} {signed(row.score)}"
            + (f" ({counted(row.missing, 'pact')} missing)" if row.missing else "")
            for row in self.scores
        }
        return f"Round {self.round} scores: {', '.join(told[name] for name in arrange(told))}."


@named_value
class Eliminated(Event):
    round: int
    player: str
    # The lowest player who stayed in.
    behind: str
    decided_by: str

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} is out, behind {self.behind} on {self.decided_by}."


@named_value
class Shortage(Event):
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
    player: str
    total: int
    ahead_of: str
    decided_by: str

    def narrate(self, arrange: Arrange) -> str:
        return (
            f"{self.player} wins with {counted(self.total, 'point')}, ahead of {self.ahead_of} on"
            f" {self.decided_by}."
        )
