"""Everything that can happen in a match of Boreal.

A round's events follow its `Opened`. Nothing public comes of a Moon, whatever is done in it.
"""

from arena.events import Arrange, Event
from arena.games.boreal.objectives import Objective
from arena.games.boreal.roles import Role
from arena.games.boreal.rules import NOBODY, Ending, Team
from arena.games.boreal.tally import Needs, Tally
from arena.games.boreal.totems import Pile, Totem, described
from arena.text import counted, listed
from arena.values import named_value, value


def titled(team: Team, role: Role) -> str:
    return f"{'wolf' if team is Team.WOLVES else 'village'} {role.title()}"


@named_value
class Dealt(Event):
    summarised = True

    player: str
    team: Team
    role: Role
    objective: Objective

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} is a {titled(self.team, self.role)}, out to {self.objective.task}."


@named_value
class Gathered(Event):
    summarised = True

    wolves: tuple[str, ...]

    def narrate(self, arrange: Arrange) -> str:
        return f"The wolves are {listed(arrange(self.wolves))}."


@named_value
class Holding(Event):
    """Told when an inventory changes, and after every Dusk, so that no memory is without one."""

    fleeting = True
    summarised = True

    player: str
    totems: Pile

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} holds {described(self.totems)}."


@named_value
class Opened(Event):
    round: int
    needs: Needs
    morale: int
    living: tuple[str, ...]

    def narrate(self, arrange: Arrange) -> str:
        return f"Round {self.round}: the tribe needs {self.needs}."


@named_value
class Invoked(Event):
    """Told to the sender, who doesn't learn what came of it. A Watcher gets `Peeked` instead."""

    fleeting = True

    player: str
    role: Role
    target: str

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} used the {self.role.title()}'s power on {self.target}."


@named_value
class Burned(Event):
    fleeting = True

    player: str
    hunger: int

    def narrate(self, arrange: Arrange) -> str:
        if not self.hunger:
            return f"A Firekeeper found no hunger of {self.player}'s to burn."
        return f"A Firekeeper burned {self.hunger} hunger of {self.player}'s."


@named_value
class Crafted(Event):
    fleeting = True

    player: str
    attempts: int
    made: Pile
    # Those of them that didn't fit.
    lost: Pile

    def narrate(self, arrange: Arrange) -> str:
        lost = f" There was no room for {described(self.lost)}." if self.lost else ""
        attempts = counted(self.attempts, "attempt")
        return f"{self.player} crafted {described(self.made)} in {attempts}.{lost}"


@named_value
class Built(Event):
    fleeting = True

    player: str
    totem: Totem
    kept: bool

    def narrate(self, arrange: Arrange) -> str:
        lost = "" if self.kept else " There was no room for it."
        return f"A Builder had {self.player} craft 1 extra {self.totem}.{lost}"


@named_value
class Peeked(Event):
    player: str
    target: str
    totem: Totem | None

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} peeked at {self.target}, and saw {self.totem or 'nothing'}."


@named_value
class Marked(Event):
    fleeting = True

    player: str

    def narrate(self, arrange: Arrange) -> str:
        return f"A Singer marked {self.player}, whose first tribe gift gains a free copy."


@named_value
class Spent(Event):
    """What one player really gave the tribe in a window."""

    player: str
    totems: Pile
    # Those of them that a Singer's mark made.
    copies: Pile

    def narrate(self, arrange: Arrange) -> str:
        sung = f" A song added {described(self.copies)} of that." if self.copies else ""
        return f"{self.player} gave the tribe {described(self.totems)}.{sung}"


@value
class Giving:
    player: str
    fed: int
    contributed: int

    def __str__(self) -> str:
        deeds = (("fed the tribe", self.fed), ("contributed to the crisis", self.contributed))
        told = (
            deed + {1: "", 2: " twice"}.get(times, f" {times} times")
            for deed, times in deeds
            if times
        )
        return f"{self.player} has {listed(told)}."


@named_value
class Announced(Event):
    """A window's gifts, as the tribe hears of them."""

    summarised = True

    givings: tuple[Giving, ...]

    def narrate(self, arrange: Arrange) -> str:
        by_name = {giving.player: giving for giving in self.givings}
        return " ".join(str(by_name[name]) for name in arrange(by_name))


@named_value
class Offered(Event):
    fleeting = True

    giver: str
    taker: str
    totem: Totem

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.giver} offered {self.taker} 1 {self.totem}."


@named_value
class Handed(Event):
    giver: str
    taker: str
    totem: Totem

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.taker} accepted 1 {self.totem} from {self.giver}."


@value
class Bloc:
    """Those who voted alike."""

    # None if they voted to exile nobody.
    target: str | None
    voters: tuple[str, ...]


@named_value
class Voted(Event):
    # Largest first.
    blocs: tuple[Bloc, ...]

    def narrate(self, arrange: Arrange) -> str:
        counts = (
            f"{bloc.target or NOBODY} {len(bloc.voters)} ({', '.join(arrange(bloc.voters))})"
            for bloc in self.blocs
        )
        return f"Votes to exile: {'; '.join(counts) or 'none'}."


@named_value
class Exiled(Event):
    player: str
    team: Team

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} was exiled, and was a {self.team.member}."


@named_value
class Tallied(Event):
    tally: Tally
    # Once the tally has changed it.
    morale: int

    @property
    def outcome(self) -> str:
        causes = ", ".join(f"{cause} {morale:+}" for morale, cause in self.tally.changes)
        change = self.tally.change
        verb = "rises to" if change > 0 else "falls to" if change else "stays at"
        return f"Morale {verb} {self.morale}{f' ({causes})' if causes else ''}."

    def narrate(self, arrange: Arrange) -> str:
        return f"The tribe was given {described(self.tally.given)}. {self.tally}. {self.outcome}"


@value
class Fate:
    player: str
    place: int
    team: Team
    role: Role
    objective: Objective
    met: bool
    exiled: bool
    totems: Pile

    def __str__(self) -> str:
        end = "exiled" if self.exiled else f"holding {described(self.totems)}"
        return (
            f"{self.player}, a {titled(self.team, self.role)}, {end},"
            f" {'managed' if self.met else 'failed'} to {self.objective.task}."
        )


@named_value
class Ended(Event):
    ending: Ending
    # Best first.
    fates: tuple[Fate, ...]

    @property
    def winners(self) -> list[str]:
        return [fate.player for fate in self.fates if fate.place == 1]

    @property
    def headline(self) -> str:
        return f"{self.ending.winner.wins}: {self.ending.cause}."

    def narrate(self, arrange: Arrange) -> str:
        fates = " ".join(map(str, self.fates))
        return f"{self.headline} First place: {listed(arrange(self.winners))}. {fates}"
