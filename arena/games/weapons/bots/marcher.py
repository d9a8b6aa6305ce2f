"""What the bots share: a plan for each turn, and a word about it beforehand."""

from abc import abstractmethod

from arena.bot import Bot, Cue
from arena.games.weapons.bots.plan import Plan
from arena.games.weapons.events import Reported
from arena.menu import Move
from arena.talk import ALL


class Marcher(Bot):
    """Heads for the middle of Gold, and differs from the others only in how it spends."""

    @abstractmethod
    def spend(self, plan: Plan) -> None: ...

    def move(self, cue: Cue) -> Move:
        assert cue.view.window
        is_acting = cue.view.window.name == "actions"
        if not (is_acting or _opens_the_turn(cue)):
            return {}
        plan = Plan(cue)
        if not plan.me.is_alive:
            return {}
        self.spend(plan)
        if is_acting:
            return {"actions": plan.actions}
        return {"say": [{"to": ALL, "text": plan.remark}]} if plan.remark else {}


def _opens_the_turn(cue: Cue) -> bool:
    tonight = cue.view.memory.tonight
    return not tonight or any(isinstance(event, Reported) for event in tonight[-1])
