"""Everything that can happen in a match of Auragons."""

from typing import Final

from arena.events import Arrange, Event
from arena.games.auragons.hands import Hand, in_words
from arena.games.auragons.rules import ACCEPT, ANSWER, DEAL, GOSSIP, NEWS, POINTS, Outcome
from arena.games.auragons.statements import Sighting, Statement, Telling, Topic
from arena.values import named_value, value

MANNERS: Final = {
    ANSWER: "in answer",
    DEAL: "in a deal",
    ACCEPT: "in a deal",
    GOSSIP: "as gossip",
    NEWS: "as news",
}


@value
class Regard:
    """Someone's trust in this rival."""

    rival: str
    trust: int


@value
class Duel:
    """As everyone sees it."""

    attacker: str
    defender: str
    outcome: Outcome

    @property
    def points(self) -> dict[str, int]:
        return dict(zip((self.attacker, self.defender), POINTS[self.outcome], strict=True))

    def __str__(self) -> str:
        return f"{self.attacker} attacked {self.defender} and {self.outcome}"


@value
class Finisher:
    player: str
    place: int
    score: int
    hand: Hand
    trust: tuple[Regard, ...]
    trust_received: int


@named_value
class InRound(Event):
    round: int


@named_value
class Began(InRound):
    players: tuple[str, ...]

    def narrate(self, arrange: Arrange) -> str:
        return f"Round {self.round} begins."


@named_value
class Dreamt(InRound):
    """All that one player starts a round with."""

    player: str
    hand: Hand
    trust: tuple[Regard, ...]
    dream: Sighting

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} holds {in_words(self.hand)}, and dreams that {self.dream}."


@named_value
class Requested(InRound):
    fleeting = True

    sender: str
    receiver: str
    wanted: Topic
    # None for an ask.
    offered: Topic | None

    def narrate(self, arrange: Arrange) -> str:
        if self.offered is None:
            return f"{self.sender} asks {self.receiver} for the count of {self.wanted}."
        return (
            f"{self.sender} offers {self.receiver} a deal: the count of {self.offered} for that"
            f" of {self.wanted}."
        )


@named_value
class Enclosed(InRound):
    """For the sender of a deal alone."""

    fleeting = True

    sender: str
    statement: Statement

    def narrate(self, arrange: Arrange) -> str:
        return f"Sealed in {self.sender}'s deal: {self.statement}."


@named_value
class Stated(InRound):
    fleeting = True

    telling: Telling

    def narrate(self, arrange: Arrange) -> str:
        told = self.telling
        return f"{told.speaker} tells {told.hearers}, {MANNERS[told.verb]}: {told.statement}."


@named_value
class Noted(InRound):
    """What one player heard in a round, in a form that lasts without filling a prompt."""

    summarised = True

    player: str
    heard: tuple[Telling, ...]

    def narrate(self, arrange: Arrange) -> str:
        notes = "; ".join(f"{told.statement}, says {told.speaker}" for told in self.heard)
        return f"{self.player} notes: {notes}."


@named_value
class Fought(InRound):
    duels: tuple[Duel, ...]

    def narrate(self, arrange: Arrange) -> str:
        by_attacker = {duel.attacker: duel for duel in self.duels}
        told = (f"{by_attacker[name]}." for name in arrange(by_attacker))
        return " ".join(told) or "Nobody attacked."


@named_value
class Clashed(InRound):
    """A duel as its two parties see it."""

    attack: Sighting
    defence: Sighting

    def narrate(self, arrange: Arrange) -> str:
        attack, defence = self.attack, self.defence
        return (
            f"{attack.topic} (one of {attack.count}) met {defence.topic} (one of {defence.count})."
        )


@named_value
class Verified(InRound):
    """A listener has seen the count that a statement was about."""

    fleeting = True

    player: str
    telling: Telling
    truth: int

    @property
    def is_right(self) -> bool:
        return self.truth == self.telling.statement.count

    def narrate(self, arrange: Arrange) -> str:
        said = self.telling.statement
        found = "right" if self.is_right else "wrong"
        instead = "" if self.is_right else f", not {said.count}"
        return (
            f"{self.player} finds {self.telling.speaker} {found} {MANNERS[self.telling.verb]}:"
            f" {said.topic.subject} had {self.truth} {said.topic.colour}{instead}."
            f" Trust {said.trust_earned(self.truth):+}."
        )


@named_value
class Ended(InRound):
    goal_reached: bool
    # Best first.
    finishers: tuple[Finisher, ...]

    @property
    def winners(self) -> list[str]:
        return [one.player for one in self.finishers if one.place == 1]

    def narrate(self, arrange: Arrange) -> str:
        rows = (
            f"{one.place}. {one.player}: score {one.score}, trust {one.trust_received},"
            f" {in_words(one.hand)}."
            for one in self.finishers
        )
        return f"The match is over. {' '.join(rows)}"
