"""Who could kill whom in the coming turn, by the Ministry's report."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.games.weapons.arms import WEAPONS, copies_short, most_uses, price
from arena.games.weapons.events import Reported
from arena.games.weapons.rules import MOST_ACTIONS, STRIDE
from arena.games.weapons.state import Fighter


class Threat(NamedTuple):
    player: str
    weapon: str
    damage: int


class Kill(NamedTuple):
    cost: int
    weapon: str
    # Those that must be bought first.
    copies: int
    uses: int


def threat_from(rival: Fighter, target: Fighter) -> Threat | None:
    """The most that the rival's own macks can do with one type, once both have moved."""
    return _worst(
        Threat(rival.player, name, most_uses(weapon, rival.weapons, rival.macks) * weapon.damage)
        for name, weapon in WEAPONS.items()
        if rival.square.distance(target.square) <= weapon.range + 2 * STRIDE
    )


def worst_threat(report: Reported, player: str) -> Threat | None:
    me = report.fighter(player)
    rivals = (one for one in report.fighters if me.is_alive and one.is_alive and one is not me)
    return _worst(threat_from(rival, me) for rival in rivals)


def cheapest_kill(attacker: Fighter, target: Fighter) -> Kill | None:
    """With one type that spares its user, if the attacker moves and the target does nothing."""
    rack, gap = attacker.weapons, attacker.square.distance(target.square) - STRIDE
    kills = (
        Kill(price(weapon, rack, uses), name, copies_short(weapon, rack, uses), uses)
        for name, weapon in WEAPONS.items()
        if gap <= weapon.range and not weapon.hits_user
        for uses in [weapon.uses_to_kill(target.health)]
    )
    # Each copy takes an action to buy, and the move and the attack take two more.
    return min((kill for kill in kills if kill.copies + 2 <= MOST_ACTIONS), default=None)


def _worst(threats: Iterable[Threat | None]) -> Threat | None:
    return max((t for t in threats if t and t.damage), key=lambda t: t.damage, default=None)
