"""The one-line strategies of Weapons that no stock bot plays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final

from arena.games.weapons.arms import most_uses
from arena.games.weapons.board import Square
from arena.games.weapons.bots.marcher import Marcher
from arena.games.weapons.bots.plan import RAPIER, Plan
from benchmarks.balance.trials import Challenger


@dataclass
class Follower(Marcher):
    idea = "Marches to Gold, and spends by its rule."
    rule: Callable[[Plan], None]

    def spend(self, plan: Plan) -> None:
        self.rule(plan)


def sit(health: int, plan: Plan) -> None:
    plan.heal_to(health)


def drip(macks: int, plan: Plan) -> None:
    plan.heal(macks)


def _lead(plan: Plan) -> int:
    return plan.macks - max(rival.macks for rival in plan.rivals)


def stay_second(plan: Plan) -> None:
    excess = _lead(plan) + 10 if plan.turn < plan.options.turns else 0
    plan.heal(max(excess, 60 if plan.turn == 1 else 0))


def heal_the_lead(plan: Plan) -> None:
    plan.heal(60 if plan.turn == 1 else _lead(plan) // 2)


def outheal_the_armed(plan: Plan) -> None:
    armed = (rival for rival in plan.rivals if rival.weapons)
    stabs = sum(most_uses(RAPIER, rival.weapons, rival.macks) for rival in armed)
    plan.heal_to(max(stabs * RAPIER.damage + 1, 400))


def strike_last(plan: Plan) -> None:
    plan.heal_to(800)
    mark = plan.least(plan.targets, lambda rival: -rival.macks)
    if plan.turn == plan.options.turns and mark and mark.macks > plan.macks:
        plan.stab(mark, RAPIER.uses_to_kill(mark.health))


def flee(turn: int, health: int, plan: Plan) -> None:
    plan.heal_to(health)
    if plan.turn >= turn:
        plan.head_for(Square(0, 0))


CHALLENGERS: Final = (
    Challenger("Hide in a corner", Follower(partial(flee, 1, 100))),
    Challenger("Sit, then flee", Follower(partial(flee, 11, 800))),
    *(Challenger(f"Sit at {n}", Follower(partial(sit, n))) for n in (700, 1000, 1200, 1400, 1700)),
    *(Challenger(f"Heal {n} a turn", Follower(partial(drip, n))) for n in (20,)),
    Challenger("Stay second", Follower(stay_second)),
    Challenger("Heal half of any lead", Follower(heal_the_lead)),
    Challenger("Outheal the armed", Follower(outheal_the_armed)),
    Challenger("Lie low, then strike", Follower(strike_last)),
)
