"""What the bots share: a plan for each turn, and a word about it beforehand."""

from abc import abstractmethod
from typing import Final

from arena.bot import Bot, Cue, answer_once
from arena.games.weapons.bots.plan import Plan
from arena.games.weapons.events import Reported
from arena.menu import Move
from arena.talk import ALL

NO_DEALS: Final = "I make no deals, and pay for no revival. I go by the Ministry's report alone."


class Marcher(Bot):
    """Heads for the middle of Gold, and differs from the others only in how it spends."""

    @abstractmethod
    def spend(self, plan: Plan) -> None: ...

    def move(self, cue: Cue) -> Move:
        assert cue.view.window
        is_acting, say = cue.view.window.name == "actions", answer_once(cue, NO_DEALS)
        if (is_acting or _opens_the_turn(cue)) and (plan := Plan(cue)).me.is_alive:
            self.spend(plan)
            if is_acting:
                return {"say": say, "actions": plan.actions}
            if plan.remark:
                say.append({"to": ALL, "text": plan.remark})
        return {"say": say}


def _opens_the_turn(cue: Cue) -> bool:
    tonight = cue.view.memory.tonight
    return not tonight or any(isinstance(event, Reported) for event in tonight[-1])
