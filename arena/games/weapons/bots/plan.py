"""One bot's turn: the march to Gold, and the arithmetic of healing and the rapier."""

from collections.abc import Callable, Iterable
from math import ceil
from typing import Final

from arena.actions import ActionMenu
from arena.bot import Cue
from arena.chance import Chance
from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS, copies_of, copies_short, most_uses, price
from arena.games.weapons.board import CENTRES, Colour, Square
from arena.games.weapons.events import Reported
from arena.games.weapons.rules import WeaponsOptions
from arena.games.weapons.state import Fighter
from arena.verbs import Action

RAPIER: Final = WEAPONS["rapier"]
# In case a victim heals more than expected. A kill that just fails is paid for in full.
SPARE_DAMAGE: Final = 40


def is_armed(fighter: Fighter) -> bool:
    return bool(copies_of(fighter.weapons, RAPIER.name))


def most_stabs(fighter: Fighter) -> int:
    return most_uses(RAPIER, fighter.weapons, fighter.macks)


class Plan:
    """One turn's actions, and the macks and Health that they leave."""

    def __init__(self, cue: Cue) -> None:
        self._reports = [event for event in cue.view.memory.events if isinstance(event, Reported)]
        view, report = cue.view, self._reports[-1]
        assert isinstance(cue.menu, ActionMenu)
        self._bans, self._luck = cue.menu.bans, Chance(cue.seed)
        self.options, self.turn = view.terms.own(WeaponsOptions), report.turn + 1
        self.turns_left = self.options.turns - self.turn
        self.me = report.fighter(view.me)
        self.living = [one for one in report.fighters if one.is_alive]
        self.rivals = [one for one in self.living if one is not self.me]
        self.macks, self.health = self.me.macks, self.me.health
        self.actions: list[Action] = []
        # What it tells the table, if anything.
        self.remark = ""
        self.head_for(CENTRES[Colour.GOLD])

    @property
    def targets(self) -> list[Fighter]:
        """Those in reach if they stand still, and whom no red line spares."""
        near = (one for one in self.rivals if self.square.distance(one.square) <= RAPIER.range)
        return [rival for rival in near if self.may_harm(rival)]

    @property
    def newly_armed(self) -> list[Fighter]:
        """The rivals who got a rapier in the last turn."""
        before = self._reports[-2:][0]
        return [r for r in self.rivals if is_armed(r) and not is_armed(before.fighter(r.player))]

    def may_harm(self, rival: Fighter) -> bool:
        return not any(ban.covers(_stabs(rival, 1)) for ban in self._bans)

    def stabs_to_kill(self, rival: Fighter) -> int:
        """Healing comes before the blows: it expects them to mend, or to heal as they just did."""
        healths = [report.fighter(rival.player).health for report in self._reports]
        last_gain = rival.health - healths[-2] if len(healths) > 1 else 0
        wanted = max(*healths, rival.health + last_gain) + SPARE_DAMAGE
        macks = min((wanted - rival.health) // rules.HEALTH_PER_MACK, rival.macks)
        healing = max(self.options.healing(rival.health, macks), 0)
        return RAPIER.uses_to_kill(rival.health + healing * rules.HEALTH_PER_MACK)

    def cost_to_kill(self, rival: Fighter) -> int:
        return price(RAPIER, self.me.weapons, self.stabs_to_kill(rival))

    def can_kill(self, rival: Fighter) -> bool:
        return self.may_harm(rival) and self.cost_to_kill(rival) <= self.macks

    def draw(self, label: str, among: range) -> int:
        """The same all match, and unknown to its rivals."""
        return self._luck.pick(among, label)

    def least(
        self, rivals: Iterable[Fighter], measure: Callable[[Fighter], int | tuple[int, int]]
    ) -> Fighter | None:
        """Ties go by lot."""
        return min(
            rivals,
            key=lambda rival: (measure(rival), self._luck.lot("target", self.turn, rival.player)),
            default=None,
        )

    def head_for(self, goal: Square) -> None:
        self.square = self.me.square.towards(goal, rules.STRIDE)
        self.actions = [action for action in self.actions if action["do"] != rules.MOVE]
        if self.square != self.me.square:
            self.actions.append({"do": rules.MOVE, "x": self.square.x, "y": self.square.y})

    def heal(self, macks: int) -> None:
        if (cost := self.options.healing(self.me.health, min(macks, self.macks))) > 0:
            self.macks -= cost
            self.health += cost * rules.HEALTH_PER_MACK
            self.actions.append({"do": rules.HEAL, "macks": cost})

    def heal_to(self, health: int) -> None:
        self.heal(ceil((health - self.me.health) / rules.HEALTH_PER_MACK))

    def arm(self) -> None:
        self.macks -= RAPIER.cost
        self.actions.append({"do": rules.BUY, "weapon": RAPIER.name})

    def kill(self, target: Fighter) -> None:
        self.stab(target, self.stabs_to_kill(target))

    def stab(self, target: Fighter, times: int) -> None:
        """As often as it can, up to `times`, or else it only closes in.

        It makes for the target's square, from which no one move leads out of a rapier's range.
        """
        if not (times := min(times, most_uses(RAPIER, self.me.weapons, self.macks))):
            return
        self.head_for(target.square)
        if target in self.targets:
            room = rules.MOST_ACTIONS - len(self.actions) - 1
            rapiers = min(copies_short(RAPIER, self.me.weapons, times), room)
            self.actions += [{"do": rules.BUY, "weapon": RAPIER.name}] * rapiers
            self.actions.append(_stabs(target, times))


def _stabs(target: Fighter, times: int) -> Action:
    return {"do": rules.USE, "weapon": RAPIER.name, "player": target.player, "times": times}
