"""Everything that can happen in a match of Weapons. Only talk and refusals are ever private."""

from collections.abc import Iterable

from arena.events import Arrange, Event
from arena.games.weapons.arms import WEAPONS, Copy, Rack, inventory, so_many, spelled
from arena.games.weapons.board import COLOURS, Colour, Square, located
from arena.games.weapons.state import Armoury, Fighter
from arena.text import counted, listed
from arena.values import named_value, value


@value
class Share:
    """One player's part of some damage or loot."""

    player: str
    amount: int


def shared(shares: Iterable[Share], arrange: Arrange) -> str:
    amounts = {share.player: share.amount for share in shares}
    return ", ".join(f"{name} {amounts[name]:,}" for name in arrange(amounts))


def described(fighter: Fighter) -> str:
    health = f"{fighter.health:,} Health" if fighter.is_alive else "Dead"
    facts = (counted(fighter.macks, "mack"), health, f"at {located(fighter.square)}")
    return ", ".join((*facts, *(inventory(fighter.weapons) or ["unarmed"])))


def stocked(armouries: Iterable[Armoury]) -> list[str]:
    return [
        f"{armoury.colour}'s armoury holds {listed(inventory(armoury.weapons))}."
        for armoury in armouries
        if armoury.weapons
    ]


@named_value
class Reported(Event):
    """The Ministry of Warfare's report."""

    summarised = True

    # The turn that it follows, and that turn's night. Both are 0 at the start.
    turn: int
    night: int
    fighters: tuple[Fighter, ...]
    armouries: tuple[Armoury, ...]

    def fighter(self, player: str) -> Fighter:
        return next(fighter for fighter in self.fighters if fighter.player == player)

    def narrate(self, arrange: Arrange) -> str:
        names = arrange(fighter.player for fighter in self.fighters)
        rows = (f"{name}: {described(self.fighter(name))}." for name in names)
        when = f"after turn {self.turn}" if self.turn else "at the start"
        return " ".join((f"The Ministry reports {when}.", *rows, *stocked(self.armouries)))


@named_value
class Entry(Event):
    """Something that one player did, or suffered, in a turn."""

    turn: int
    player: str


@named_value
class Gave(Entry):
    recipient: str
    # One or the other.
    macks: int = 0
    copy: Copy | None = None

    @property
    def gift(self) -> str:
        return f"a {self.copy}" if self.copy else counted(self.macks, "mack")

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} gave {self.recipient} {self.gift} in turn {self.turn}."


@named_value
class Bought(Entry):
    fleeting = True

    weapon: str
    cost: int

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} bought a {spelled(self.weapon)} for {self.cost:,}."


@named_value
class Healed(Entry):
    fleeting = True

    cost: int
    # Afterwards.
    health: int

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} healed to {self.health:,} for {self.cost:,}."


@named_value
class Moved(Entry):
    fleeting = True

    origin: Square
    square: Square

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} moved to {located(self.square)}."


@named_value
class Fired(Entry):
    fleeting = True

    weapon: str
    # None for an untargeted weapon.
    target: str | None
    times: int
    cost: int
    # The target was out of range.
    missed: bool
    # The living whom it hit.
    struck: tuple[str, ...]
    # The copies that it used up.
    destroyed: int

    @property
    def damage(self) -> int:
        """To each of those struck."""
        return self.times * WEAPONS[self.weapon].damage

    def narrate(self, arrange: Arrange) -> str:
        aim = f" on {self.target}" if self.target else ""
        often = f" {self.times:,} times" if self.times > 1 else ""
        if not self.struck:
            result = "out of range" if self.missed else "nobody was hurt"
        else:
            whom = "" if self.target else f" to {listed(arrange(self.struck))}"
            result = f"{self.damage:,} damage{whom}"
        wear = f" {so_many(self.destroyed, self.weapon)} wore out." if self.destroyed else ""
        return f"{self.player} used a {spelled(self.weapon)}{aim}{often}: {result}.{wear}"


@named_value
class Wounded(Entry):
    """All of a turn's hits on one player."""

    # In full, even where it was more than enough.
    damage: tuple[Share, ...]
    # Afterwards.
    health: int

    def narrate(self, arrange: Arrange) -> str:
        hits = shared(self.damage, arrange)
        return f"{self.player} fell to {self.health:,} Health in turn {self.turn} (hits: {hits})."


@named_value
class Died(Entry):
    square: Square
    # They go to the square's Colour, if it has one.
    weapons: Rack

    def narrate(self, arrange: Arrange) -> str:
        death = f"{self.player} died at {self.square}."
        if not self.weapons:
            return death
        colour = COLOURS.get(self.square)
        fate = f"Left to {colour}'s armoury" if colour else "Destroyed"
        return f"{death} {fate}: {listed(inventory(self.weapons))}."


@named_value
class Looted(Entry):
    fleeting = True

    shares: tuple[Share, ...]

    @property
    def total(self) -> int:
        return sum(share.amount for share in self.shares)

    def narrate(self, arrange: Arrange) -> str:
        takers = shared(self.shares, arrange)
        return f"{self.player} was looted of {counted(self.total, 'mack')} ({takers})."


@named_value
class Claimed(Entry):
    fleeting = True

    colour: Colour
    copy: Copy

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} claimed a {self.copy} from {self.colour}'s armoury."


@named_value
class Revived(Entry):
    target: str
    cost: int

    def narrate(self, arrange: Arrange) -> str:
        return f"{self.player} revived {self.target} in turn {self.turn}."


@named_value
class Earned(Event):
    fleeting = True

    turn: int
    living: tuple[str, ...]
    on_gold: tuple[str, ...]
    # Each is for one player.
    income: int
    tribute: int

    def narrate(self, arrange: Arrange) -> str:
        if not self.living:
            return f"Turn {self.turn} ended with nobody alive."
        each = " each" if len(self.on_gold) > 1 else ""
        gold = f"{listed(arrange(self.on_gold))} took {self.tribute:,}{each} in tribute"
        return (
            f"Turn {self.turn} ended. Income was {self.income:,};"
            f" {gold if self.on_gold else 'nobody held Gold'}."
        )


@named_value
class Ended(Event):
    turn: int
    winners: tuple[str, ...]
    # Each winner's.
    macks: int
    survivors: int

    def narrate(self, arrange: Arrange) -> str:
        how = {0: "Nobody is left alive.", 1: "Only one player is left alive."}
        verb = "wins" if len(self.winners) == 1 else "share the win"
        return (
            f"{how.get(self.survivors, 'The last turn is over.')}"
            f" {listed(arrange(self.winners))} {verb} with {counted(self.macks, 'mack')}."
        )
