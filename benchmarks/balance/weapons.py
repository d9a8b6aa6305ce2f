"""The one-line strategies of Weapons that no stock bot plays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final

from arena.games.weapons.arms import price
from arena.games.weapons.board import Square
from arena.games.weapons.bots.marcher import Marcher
from arena.games.weapons.bots.plan import RAPIER, Plan
from benchmarks.balance.trials import Challenger

# More than the cap, so it stands for as much Health as can be had.
WALL: Final = 1_200


@dataclass
class Follower(Marcher):
    idea = "Marches to Gold, and spends by its rule."
    rule: Callable[[Plan], None]

    def spend(self, plan: Plan) -> None:
        self.rule(plan)


def sit(health: int, plan: Plan) -> None:
    plan.heal_to(health)


def _lead(plan: Plan) -> int:
    return plan.macks - max(rival.macks for rival in plan.rivals)


def stay_second(plan: Plan) -> None:
    excess = _lead(plan) + 10 if plan.turn < plan.options.turns else 0
    plan.heal(max(excess, 60 if plan.turn == 1 else 0))


def kill_the_richest(turn: int, plan: Plan) -> None:
    plan.heal_to(WALL)
    mark = plan.least(plan.rivals, lambda rival: -rival.macks)
    if plan.turn >= turn and mark and mark.macks >= plan.macks:
        stabs = RAPIER.uses_to_kill(mark.health)
        if price(RAPIER, plan.me.weapons, stabs) <= plan.macks:
            plan.stab(mark, stabs)


def flee(turn: int, health: int, plan: Plan) -> None:
    plan.heal_to(health)
    if plan.turn >= turn:
        plan.head_for(Square(0, 0))


CHALLENGERS: Final = (
    Challenger("Hide in a corner", Follower(partial(flee, 1, 100))),
    Challenger("Heal and sit", Follower(partial(sit, WALL))),
    Challenger("Stay second", Follower(stay_second)),
    *(Challenger(f"Flee in turn {n}", Follower(partial(flee, n, WALL))) for n in (6, 8)),
    *(
        Challenger(f"Kill the richest from turn {n}", Follower(partial(kill_the_richest, n)))
        for n in (3, 6)
    ),
)
