"""The six Weapons bots."""

from arena.games.weapons.arms import most_uses, price
from arena.games.weapons.bots.marcher import RAPIER, Marcher, Plan
from arena.games.weapons.state import Fighter


class Medic(Marcher):
    idea = "Spends everything on healing."
    motto = "Save your macks. You can't afford to kill me."

    def spend(self, plan: Plan) -> None:
        plan.heal(plan.macks)


class Brawler(Marcher):
    idea = "Spends everything on stabbing the weakest rival on Gold."
    motto = "Gold is crowded. The weakest leaves first."

    def spend(self, plan: Plan) -> None:
        on_gold = (rival for rival in plan.targets if rival.holds_gold)
        weakest = plan.least(on_gold, lambda rival: rival.health)
        if weakest and (stabs := most_uses(RAPIER, plan.me.weapons, plan.macks)):
            plan.stab(weakest, stabs)


class Fort(Marcher):
    idea = "Heals to 600 Health, and saves the rest."
    motto = "My walls are thick, and I start no fights."

    def spend(self, plan: Plan) -> None:
        plan.heal_to(600)


class Guard(Marcher):
    idea = "Heals to just above the most rapier damage that any one rival can afford."
    motto = "I have counted your macks. They aren't enough."

    def spend(self, plan: Plan) -> None:
        stabs = (most_uses(RAPIER, rival.weapons, rival.macks) for rival in plan.rivals)
        plan.heal_to(max(stabs, default=0) * RAPIER.damage + 1)


class Raider(Marcher):
    idea = "Heals to 200 Health, and from turn 3 goes for a kill when it would pay."
    motto = "Nothing personal. I only do what pays."

    def spend(self, plan: Plan) -> None:
        plan.heal_to(200)
        if plan.turn < 3:
            return
        affordable = (rival for rival in plan.targets if _cost(plan, rival) <= plan.macks)
        prey = plan.least(affordable, lambda rival: -_profit(plan, rival))
        if prey and _profit(plan, prey) > 0:
            plan.stab(prey, RAPIER.uses_to_kill(prey.health))


def _cost(plan: Plan, prey: Fighter) -> int:
    return price(RAPIER, plan.me.weapons, RAPIER.uses_to_kill(prey.health))


def _profit(plan: Plan, prey: Fighter) -> int:
    """The loot, and a larger share of every tribute still to come, less the cost."""
    options, others = plan.options, sum(rival.holds_gold for rival in plan.rivals)
    extra = options.tribute // others - options.tribute // (others + 1) if prey.holds_gold else 0
    gain = options.loot_from(prey.macks) + extra * (options.turns - plan.turn + 1)
    return gain - _cost(plan, prey)
