"""What a player can put on the record, and the marks that it can get."""

from enum import StrEnum

from arena.events import Arrange, Audience
from arena.games.pact.rules import Choice, Trio, partners, trio_of
from arena.menu import Move
from arena.talk import Certainty
from arena.text import listed
from arena.values import value


class ClaimKind(StrEnum):
    PROMISE = "promise"
    REPORT_CHOICE = "report_choice"
    REPORT_PROMISE = "report_promise"


class Mark(StrEnum):
    """The gravest first."""

    LIE = "LIE"
    MISTAKEN = "MISTAKEN"
    TRUE = "TRUE"
    VOID = "VOID"


@value
class Claim:
    kind: ClaimKind
    # Its subject. In a promise, the speaker.
    player: str
    round: int
    # As it was named, so it may lack the subject or hold a name twice.
    trio: Trio
    choice: Choice
    # None in a promise.
    certainty: Certainty | None = None

    @property
    def is_promise(self) -> bool:
        return self.kind is ClaimKind.PROMISE

    def is_promise_for(self, round_: int) -> bool:
        return self.is_promise and self.round == round_

    def narrate(self, arrange: Arrange, *, is_past: bool = False) -> str:
        """A clause, to follow "that". Unless it `is_past`, a choice may be only foretold."""
        others = list(self.trio)
        if self.player in others:
            others.remove(self.player)
        pact = f"with {listed(arrange(others))} in round {self.round}"
        if len(set(self.trio)) < len(self.trio):
            pact = f"in round {self.round}, in a pact that names a player twice"
        certainty = f" ({self.certainty})" if self.certainty else ""
        if self.kind is ClaimKind.REPORT_CHOICE and not is_past:
            return f"{self.player}'s choice {pact} is {self.choice}{certainty}"
        verb = {
            ClaimKind.PROMISE: "would",
            ClaimKind.REPORT_CHOICE: "chose",
            ClaimKind.REPORT_PROMISE: "promised",
        }[self.kind]
        return f"{self.player} {verb} {self.choice} {pact}{certainty}"


@value
class Told:
    """A message's claim or a huddle's promise, as the referee keeps it."""

    speaker: str
    audience: Audience
    claim: Claim
    # When it was sent. Windows count from 0 each night.
    round: int
    window: int

    @property
    def when(self) -> tuple[int, int]:
        return self.round, self.window

    @property
    def due(self) -> int:
        """The round whose dawn marks it."""
        return max(self.round, self.claim.round)


def written_report(claim: Claim) -> Move:
    """As a message carries it."""
    return {
        "kind": claim.kind,
        "player": claim.player,
        "choice": claim.choice,
        "with": partners(claim.trio, claim.player),
        "round": claim.round,
        "certainty": claim.certainty,
    }


def claim_in(written: Move, speaker: str) -> Claim:
    """From a checked message's claim."""
    player, names = written.get("player", speaker), written["with"]
    return Claim(
        ClaimKind(written["kind"]),
        player,
        written["round"],
        trio_of(*names) if len(names) == 3 else trio_of(player, *names),
        Choice(written["choice"]),
        Certainty(written["certainty"]) if "certainty" in written else None,
    )
