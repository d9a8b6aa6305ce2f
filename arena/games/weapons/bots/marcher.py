"""What the bots share: the march to Gold, and the arithmetic of healing and the rapier."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from math import ceil
from typing import ClassVar, Final

from arena.actions import ActionMenu
from arena.bot import Bot, Cue
from arena.chance import Chance
from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS, copies_short
from arena.games.weapons.board import CENTRES, Colour
from arena.games.weapons.history import latest_report
from arena.games.weapons.rules import WeaponsOptions
from arena.games.weapons.state import Fighter
from arena.menu import Move
from arena.talk import ALL
from arena.verbs import Action

RAPIER: Final = WEAPONS["rapier"]


class Plan:
    """One turn's actions, and the macks that they leave."""

    def __init__(self, cue: Cue) -> None:
        view, report = cue.view, latest_report(cue.view.memory.events)
        assert isinstance(cue.menu, ActionMenu)
        self._bans, self._luck = cue.menu.bans, Chance(cue.seed)
        self.options, self.turn = view.terms.own(WeaponsOptions), report.turn + 1
        self.me = report.fighter(view.me)
        self.rivals = [one for one in report.fighters if one.is_alive and one is not self.me]
        self.macks = self.me.macks
        self.square = self.me.square.towards(CENTRES[Colour.GOLD], rules.STRIDE)
        self.actions: list[Action] = []
        if self.square != self.me.square:
            self.actions.append({"do": rules.MOVE, "x": self.square.x, "y": self.square.y})

    @property
    def targets(self) -> list[Fighter]:
        """Those in reach if they stand still, and whom no red line spares."""
        return [
            rival
            for rival in self.rivals
            if self.square.distance(rival.square) <= RAPIER.range
            if not any(ban.covers(_stabs(rival, 1)) for ban in self._bans)
        ]

    def least(self, rivals: Iterable[Fighter], measure: Callable[[Fighter], int]) -> Fighter | None:
        """Ties go by lot."""
        return min(
            rivals,
            key=lambda rival: (measure(rival), self._luck.lot("target", self.turn, rival.player)),
            default=None,
        )

    def heal(self, macks: int) -> None:
        if (cost := self.options.healing(self.me.health, min(macks, self.macks))) > 0:
            self.macks -= cost
            self.actions.append({"do": rules.HEAL, "macks": cost})

    def heal_to(self, health: int) -> None:
        self.heal(ceil((health - self.me.health) / rules.HEALTH_PER_MACK))

    def stab(self, target: Fighter, times: int) -> None:
        room = rules.MOST_ACTIONS - len(self.actions) - 1
        rapiers = min(copies_short(RAPIER, self.me.weapons, times), room)
        self.actions += [{"do": rules.BUY, "weapon": RAPIER.name}] * rapiers
        self.actions.append(_stabs(target, times))


def _stabs(target: Fighter, times: int) -> Action:
    return {"do": rules.USE, "weapon": RAPIER.name, "player": target.player, "times": times}


class Marcher(Bot):
    """Heads for the middle of Gold, and differs from the others only in how it spends."""

    # Said as each night begins.
    motto: ClassVar[str]

    @abstractmethod
    def spend(self, plan: Plan) -> None: ...

    def move(self, cue: Cue) -> Move:
        view = cue.view
        assert view.window
        is_acting, is_dusk = view.window.name == "actions", not view.memory.tonight
        if not (is_acting or is_dusk):
            return {}
        plan = Plan(cue)
        if not plan.me.is_alive:
            return {}
        if is_acting:
            self.spend(plan)
        return {
            "say": [{"to": ALL, "text": self.motto}] if is_dusk else [],
            "actions": plan.actions if is_acting else [],
        }
