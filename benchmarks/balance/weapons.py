"""The one-line strategies of Weapons that no stock bot plays. Most first heal to the cap."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Final

from arena.games.weapons import rules
from arena.games.weapons.arms import WEAPONS
from arena.games.weapons.board import Square
from arena.games.weapons.bots.marcher import Marcher
from arena.games.weapons.bots.plan import Plan, is_armed
from arena.games.weapons.state import Fighter
from benchmarks.balance.trials import Challenger

# More than the cap, so it stands for as much Health as can be had.
WALL: Final = 1_200
KNIFE: Final = WEAPONS["knife"]


@dataclass
class Follower(Marcher):
    idea = "Marches to Gold, heals, and spends the rest by its rule."
    rule: Callable[[Plan], None]
    health: int = WALL

    def spend(self, plan: Plan) -> None:
        plan.heal_to(self.health)
        self.rule(plan)


def sit(plan: Plan) -> None:
    pass


def flee(turn: int, plan: Plan) -> None:
    if plan.turn >= turn:
        plan.head_for(Square(0, 0))


def trail(gap: int, plan: Plan) -> None:
    """Wastes macks on knives, to stay so far behind the leader."""
    excess = plan.macks + gap - max(rival.macks for rival in plan.rivals)
    if excess >= 0:
        knives = min(excess + KNIFE.cost, plan.macks) // KNIFE.cost
        plan.actions += [{"do": rules.BUY, "weapon": KNIFE.name}] * knives


def kill(choose: Callable[[Plan], Fighter | None], turn: int, plan: Plan) -> None:
    if plan.turn >= turn and (victim := choose(plan)) and plan.can_kill(victim):
        plan.kill(victim)


def the_leader(plan: Plan) -> Fighter | None:
    return _richest(plan, (rival for rival in plan.rivals if rival.macks >= plan.macks))


def the_weakest(plan: Plan) -> Fighter | None:
    return plan.least(plan.rivals, lambda rival: (rival.health, rival.macks))


def the_armed(plan: Plan) -> Fighter | None:
    return _richest(plan, filter(is_armed, plan.rivals))


def the_last_two(plan: Plan) -> Fighter | None:
    return _richest(plan, plan.rivals) if len(plan.rivals) <= 2 else None


def _richest(plan: Plan, rivals: Iterable[Fighter]) -> Fighter | None:
    return plan.least(rivals, lambda rival: -rival.macks)


VICTIMS: Final = {"the leader": the_leader, "the weakest": the_weakest, "the armed": the_armed}

CHALLENGERS: Final = (
    Challenger("Hide in a corner", Follower(partial(flee, 1), rules.FRESH_HEALTH)),
    Challenger("Heal and sit", Follower(sit)),
    *(Challenger(f"Trail by {n}", Follower(partial(trail, n))) for n in (20, 150, 900)),
    *(Challenger(f"Flee in turn {n}", Follower(partial(flee, n))) for n in (5, 7, 9)),
    *(
        Challenger(f"Kill {whom} from turn {n}", Follower(partial(kill, choose, n)))
        for whom, choose in VICTIMS.items()
        for n in (3, 8)
    ),
    Challenger("Kill once two rivals are left", Follower(partial(kill, the_last_two, 1))),
)
