"""Who could kill whom in the coming turn, by the Ministry's report."""

from typing import NamedTuple

from arena.games.weapons.arms import WEAPONS, most_uses
from arena.games.weapons.events import Reported
from arena.games.weapons.rules import STRIDE


class Threat(NamedTuple):
    player: str
    weapon: str
    damage: int


def worst_threat(report: Reported, player: str) -> Threat | None:
    """The most that one rival's own macks can do with one type, once both have moved."""
    me = report.fighter(player)
    threats = (
        Threat(rival.player, name, most_uses(weapon, rival.weapons, rival.macks) * weapon.damage)
        for rival in report.fighters
        if me.is_alive and rival.is_alive and rival is not me
        for name, weapon in WEAPONS.items()
        if rival.square.distance(me.square) <= weapon.range + 2 * STRIDE
    )
    return max((t for t in threats if t.damage), key=lambda threat: threat.damage, default=None)
