"""The types of weapon, and the copies of them that players and armouries hold."""

from collections import Counter
from collections.abc import Iterable
from math import ceil
from typing import Final

from arena.text import counted
from arena.values import value
from arena.verbs import LARGEST_NUMBER


@value
class Weapon:
    name: str
    title: str
    cost: int
    range: int
    damage: int
    # Paid for each use.
    usage: int = 0
    # In uses. None is endless.
    lifespan: int | None = None
    targeted: bool = False
    hits_user: bool = False

    def uses_to_kill(self, health: int) -> int:
        return ceil(health / self.damage)

    def paid_uses(self, macks: int) -> int:
        return macks // self.usage if self.usage else LARGEST_NUMBER


WEAPONS: Final = {
    weapon.name: weapon
    for weapon in (
        Weapon("pencil", "Well-sharpened pencil", 10, 1, 2, usage=1, lifespan=10, targeted=True),
        Weapon("knife", "Knife", 25, 2, 10, usage=10, lifespan=10, targeted=True),
        Weapon("rapier", "Rapier", 75, 5, 20, usage=10, lifespan=25, targeted=True),
        Weapon("pistol", "Pistol", 75, 7, 5, usage=5, lifespan=50, targeted=True),
        Weapon("machine_gun", "Machine gun", 200, 10, 35, usage=25, lifespan=10, targeted=True),
        Weapon("stare", "Mother's stare", 275, 10, 75, usage=50, lifespan=10, targeted=True),
        Weapon("bomb", "Bomb", 400, 20, 50, usage=75, lifespan=5),
        Weapon("collider", "Large Hadron Collider", 1000, 30, 200, lifespan=1, hits_user=True),
    )
}


@value
class Copy:
    weapon: str
    # Those left. None is endless.
    uses: int | None

    @property
    def life(self) -> int:
        """Its uses, with an endless copy good for the most that one action can ask."""
        return LARGEST_NUMBER if self.uses is None else self.uses

    def __str__(self) -> str:
        life = "endless" if self.uses is None else counted(self.uses, "use")
        return f"{spelled(self.weapon)} ({life})"


def spelled(weapon: str) -> str:
    """Its name in a sentence."""
    return weapon.replace("_", " ")


def so_many(count: int, thing: str) -> str:
    """Of a weapon, or of macks."""
    return counted(count, spelled(thing)).replace("knifes", "knives")


# By type, and the most worn first.
Rack = tuple[Copy, ...]


def new_copy(weapon: Weapon) -> Copy:
    return Copy(weapon.name, weapon.lifespan)


def racked(*copies: Copy) -> Rack:
    return tuple(sorted(copies, key=lambda copy: (copy.weapon, copy.life)))


def copies_of(rack: Rack, weapon: str) -> list[Copy]:
    return [copy for copy in rack if copy.weapon == weapon]


def types_in(copies: Iterable[Copy]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(copy.weapon for copy in copies))


def uses_in(rack: Rack, weapon: str) -> int:
    return sum(copy.life for copy in copies_of(rack, weapon))


def without(rack: Rack, copy: Copy) -> Rack:
    place = rack.index(copy)
    return rack[:place] + rack[place + 1 :]


def worn(rack: Rack, weapon: str, uses: int) -> Rack:
    """After so many uses of one type, each taken from its most worn copy."""
    left = []
    for copy in rack:
        if copy.weapon != weapon or copy.uses is None:
            left.append(copy)
            continue
        if copy.uses > uses:
            left.append(Copy(weapon, copy.uses - uses))
        uses = max(uses - copy.uses, 0)
    return tuple(left)


def most_uses(weapon: Weapon, rack: Rack, macks: int) -> int:
    """How often these macks can fire one type in a turn, buying copies as the rack's run out."""
    owned = min(uses_in(rack, weapon.name), weapon.paid_uses(macks))
    life = new_copy(weapon).life
    spent, rest = divmod(macks - owned * weapon.usage, weapon.cost + life * weapon.usage)
    last = weapon.paid_uses(rest - weapon.cost) if rest >= weapon.cost else 0
    return min(owned + spent * life + last, LARGEST_NUMBER)


def copies_short(weapon: Weapon, rack: Rack, uses: int) -> int:
    """How many must be bought for so many uses."""
    return max(ceil((uses - uses_in(rack, weapon.name)) / new_copy(weapon).life), 0)


def price(weapon: Weapon, rack: Rack, uses: int) -> int:
    return copies_short(weapon, rack, uses) * weapon.cost + uses * weapon.usage


def inventory(rack: Rack) -> list[str]:
    """['knife (3 uses)', '2 x pistol (50 uses)']."""
    return [f"{n} x {copy}" if n > 1 else str(copy) for copy, n in Counter(rack).items()]
